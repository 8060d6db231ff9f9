from pathlib import Path

import pytest

from forewrite_models.discovery.credentials import is_credentials_path
from forewrite_models.discovery.secret_passages import secret_lines, without_secrets

SECRETS = """Wifi password: plumtree
Disk passphrase: correct horse battery plumtree
Seed phrase: abandon ability able about above absent absorb abstract absurd abuse¶access plumtree
Seed phrase:¶¶1. abandon¶2. ability¶¶3. plumtree
For the router, the password is plumtree, as ever.
I changed the password of the old laptop to plumtree yesterday.
plumtree is the wifi password
You can log in with password plumtree from any of the machines upstairs.
The password's plumtree.
She wrote on the board in the kitchen that the guest network's new password¶is plumtree.
Use the passphrase "velvet plumtree" when it asks you for one at boot.
| Password | plumtree |
| Site | User | Password |¶|---|---|---|¶| bank | me | quince |¶| mail | me | plumtree |
site,user,password¶bank,me,plumtree
Site	Password¶bank	plumtree
Password:¶plumtree
Password¶plumtree
Password¶========¶¶plumtree
## Wifi passwords¶¶home: quince¶¶office: plumtree
**Password**¶: plumtree
Recovery codes:¶```¶quince¶plumtree¶```
- **Password:** plumtree
- pw - plumtree
Password (work laptop) = plumtree
Password for the shared account at the library: plumtree
DB_PASSWORD=plumtree
"apiKey": "plumtree",
export GITHUB_TOKEN=plumtree
token: plumtree
Secret: the blue plumtree grows here
PIN: plumtree
The door code is plumtree.
The code for the shed is plumtree.
Mother's maiden name: Plumtree
What was the name of your first pet? Plumtree
Security answer → plumtree
Login: me / plumtree
Wi-Fi key – plumtree
-----BEGIN OPENSSH PRIVATE KEY-----¶b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAE¶plumtree
Security question: What was your first school?¶¶Answer: Plumtree
My wallet mnemonic: abandon ability able about above absent plumtree.
The combination to the safe is velvet plumtree forty.
The password for the wifi in the little cottage by the sea near Whitby is plumtree.
| Service | Password (as of last March, do not share) |¶| a | plumtree |
## Passphrase¶¶My dog eats plumtree socks every single Tuesday night.
Passwort: plumtree
Das Routerkennwort lautet plumtree.
Mot de passe : plumtree
Le mot de passe du wifi est plumtree.
Contraseña: plumtree
La contrasen\u0303a del correo es plumtree.
A senha do banco é plumtree.
Palavra-passe: plumtree
La parola d’ordine è plumtree.
Het wachtwoord van de router is plumtree.
HASŁO: plumtree
Moje hasło do banku to plumtree.
Пароль от вайфая plumtree, не забудь его записать.
ПАРОЛЬ — plumtree
Кодовое слово: plumtree
ŞİFRE: plumtree
Evdeki ağın şifresi plumtree olarak değişti."""
ORDINARY = """The secret garden was behind the wall.
Choose a long password for each of the sites that you use.
A password manager keeps them all in one place for you.
The key to good bread is a slow rise in a cool room.
Pass the salt, said the secretary, and the monkeys did.
We read the code together and found that it was mostly fine.
Non ho capito una parola di quello che ha detto.
Reset your password in the settings of the account."""
BEFORE, AFTER = "We asked Zorbel about it.", "Then we asked Quillon about all of it again."


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("secret", SECRETS.split("\n"))
def test_a_secrets_passage_is_left_out_and_the_rest_is_kept(secret, end):
    lines = [BEFORE, "", *secret.split("¶"), "", AFTER]
    text, passages = without_secrets(end.join(lines))
    assert "plumtree" not in text.lower()
    assert (text.startswith(BEFORE), text.endswith(AFTER), passages) == (True, True, 1)
    assert text.count("\n") == len(lines) - 1
    assert text.count("```") == secret.count("```")
    assert {n for n, line in enumerate(lines) if "plumtree" in line.lower()} <= secret_lines(lines)


@pytest.mark.parametrize("text", ORDINARY.split("\n"))
def test_speaking_of_secrets_is_no_secret(text):
    assert without_secrets(f"{text}\n\n{AFTER}") == (f"{text}\n\n{AFTER}", 0)


def test_neighbouring_lines_and_the_far_parts_of_a_long_one_are_kept():
    assert without_secrets(f"{BEFORE}\nPassword: plumtree\n{AFTER}")[0] == f"{BEFORE}\n\n{AFTER}"
    text, _ = without_secrets(f"{BEFORE * 500} My password is plumtree. {AFTER * 500}")
    assert "plumtree" not in text
    assert min(text.count(BEFORE), text.count(AFTER)) > 400


@pytest.mark.parametrize(
    "path",
    [
        "/w/prod.env",
        "/w/myPasswords.md",
        "/w/github-recovery-codes.txt",
        "/w/API_KEY.txt",
        "/w/client_secret.txt",
        "/w/secrets-old (2).md",
        "/w/Passwörter.txt",
        "/w/пароли.md",
        "/w/Mots de passe/banque.md",
        "/w/notes.md.gpg",
        "/dev/shm/pass.Ab12Cd34Ef56G/Xy12Ab-bank.txt",
        "/private/var/folders/ab/cd/T/pass.Ab12Cd34Ef56G/bank.txt",
        "/tmp/gopass-edit123/secret",
        "/tmp/1234567890/values.txt",
    ],
)
def test_names_of_credentials(path):
    assert is_credentials_path(Path(path))


@pytest.mark.parametrize(
    "path",
    [
        "/w/secretary.md",
        "/w/monkeys.txt",
        "/w/the-secret-garden.md",
        "/w/Keys to the city.md",
        "/tmp/tmpab12/essay.md",
    ],
)
def test_ordinary_names(path):
    assert not is_credentials_path(Path(path))
