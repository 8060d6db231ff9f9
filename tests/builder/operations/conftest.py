from tests.builder.pipeline.conftest import cache, refusal, run  # noqa: F401
