from hypothesis import HealthCheck, settings

settings.register_profile(
    "playout",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("playout")


def pytest_addoption(parser):
    parser.addoption(
        "--record", action="store_true", help="write the recorded playthroughs and signatures anew"
    )
    parser.addoption(
        "--few-specs", action="store_true", help="conformance: the defaults and mixed options alone"
    )
