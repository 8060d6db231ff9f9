"""Slow, obvious counting and smoothing, to compare the array code with."""

import random
from collections import Counter, defaultdict
from functools import cache


def generated_text(seed, lines=400, words=60):
    """Lines of lower-case words whose frequencies fall off as in real text."""
    chance = random.Random(seed)
    vocabulary = sorted(
        {"".join(chance.choices("abcé", k=chance.randint(1, 4))) for _ in range(words)}
    )
    chance.shuffle(vocabulary)
    weights = [1 / rank**1.4 for rank in range(1, len(vocabulary) + 1)]
    return "\n".join(
        " ".join(chance.choices(vocabulary, weights, k=chance.randint(0, 9))) for _ in range(lines)
    )


class Reference:
    def __init__(self, text, order, min_count):
        sentences = [line.split() for line in text.split("\n") if line.split()]
        uses = Counter(word for sentence in sentences for word in [*sentence, "</s>"])
        self.order, self.min_count = order, min_count
        self.words = [word for word in uses if uses[word] >= min_count or word == "</s>"]
        self.counts = Counter({("<s>",): len(sentences), ("<unk>",): 0})
        before = defaultdict(set)
        for number, sentence in enumerate(sentences):
            tokens = ["<s>", *(w if w in self.words else "<unk>" for w in sentence), "</s>"]
            for end in range(2, len(tokens) + 1):
                for start in range(max(0, end - order), end):
                    ngram = tuple(tokens[start:end])
                    if len(ngram) > 1 and "<unk>" in ngram:
                        continue
                    self.counts[ngram] += 1
                    # Without a real word before it, each occurrence is a new surrounding.
                    lone = start == 0 or len(ngram) == order or "<unk>" in tokens[start - 1 : end]
                    before[ngram].add((number, end) if lone else tokens[start - 1])
        self.adjusted = Counter({ngram: len(seen) for ngram, seen in before.items()})
        self.words.append("<unk>")
        self.katz = cache(self.katz)
        self.having = cache(self.having)

    def kept(self):
        return {
            ngram: count
            for ngram, count in self.counts.items()
            if (count >= self.min_count or ngram == ("</s>",))
            and ngram not in [("<s>",), ("<unk>",)]
        }

    def seen(self, context):
        if not context:
            return self.words
        return [word for word in self.words if self.counts[(*context, word)] >= self.min_count]

    def having(self, length, adjusted):
        table = self.adjusted if adjusted else self.counts
        return Counter(
            c for ngram, c in table.items() if len(ngram) == length and ngram != ("<s>",)
        )

    def total(self, context):
        return self.counts[context] if context else sum(self.counts[(w,)] for w in self.words)

    def kneser_ney(self, context):
        uniform = dict.fromkeys(self.words, 1 / len(self.words))
        lower = self.kneser_ney(context[1:]) if context else uniform
        ngrams = {word: (*context, word) for word in self.seen(context)}
        if not ngrams:
            return lower
        n = self.having(len(context) + 1, True)
        discounts = [0, 0.5, 1, 1.5]
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            fitted = [1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
            if 0 < fitted[0] < 1 and 0 < fitted[1] < 2 and 0 < fitted[2] < 3:
                discounts = [0, *fitted]
        pruned = self.total(context) - sum(self.counts[ngram] for ngram in ngrams.values())
        adjusted = {word: self.adjusted[ngram] for word, ngram in ngrams.items()}
        total = sum(adjusted.values()) + pruned
        own = {word: (c - discounts[min(c, 3)]) / total for word, c in adjusted.items()}
        left_over = 1 - sum(own.values())
        return {word: own.get(word, 0) + left_over * lower[word] for word in self.words}

    def good_turing(self, length):
        n = self.having(length, False)
        for k in (5, 4, 3, 2):
            if all(n[c] for c in range(1, k + 2)) and (k + 1) * n[k + 1] < n[1]:
                common = (k + 1) * n[k + 1] / n[1]
                starred = {c: (c + 1) * n[c + 1] / n[c] for c in range(1, k + 1)}
                left = {c: (star - c * common) / (1 - common) for c, star in starred.items()}
                if all(0 < left[c] <= c for c in left):
                    return left
        return {1: 0.5, 2: 1.5, 3: 2.5}

    def katz(self, context):
        counts = {word: self.counts[(*context, word)] for word in self.seen(context)}
        if not counts:
            return self.katz(context[1:])
        discounted = self.good_turing(len(context) + 1)
        left = {word: discounted.get(count, count) for word, count in counts.items()}
        total = self.total(context) + (sum(left.values()) >= self.total(context))
        left_over = 1 - sum(left.values()) / total
        if not context:
            return {word: left[word] / total + left_over / len(left) for word in self.words}
        lower = self.katz(context[1:])
        alpha = left_over / sum(lower[word] for word in self.words if word not in left)
        return {w: left[w] / total if w in left else alpha * lower[w] for w in self.words}

    def stupid(self, context):
        if not context:
            return {word: max(1, self.counts[(word,)]) / self.total(()) for word in self.words}
        lower, seen = self.stupid(context[1:]), self.seen(context)
        if not seen:
            return lower
        return {
            word: self.counts[(*context, word)] / self.total(context)
            if word in seen
            else 0.4 * lower[word]
            for word in self.words
        }
