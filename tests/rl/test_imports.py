import pytest

from tests.helpers import run_python


def test_rl_loads_on_first_use_and_without_pytorch():
    code = """
import sys, playout
assert not {"gymnasium", "pettingzoo", "scipy"} & set(sys.modules)
assert not hasattr(playout, "nothing")
playout.rl.gym_env("gops").reset()
assert "torch" not in sys.modules
"""
    finished = run_python("-c", code)
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize(("missing", "extra"), [("pettingzoo", "rl"), ("stable_baselines3", "sb3")])
def test_a_missing_extra_says_what_to_install(missing, extra):
    code = f"import sys, playout; sys.modules[{missing!r}] = None; playout.rl.sb3_env('gops')"
    assert f'pip install ".[{extra}]"' in run_python("-c", code).stderr.splitlines()[-1]
