"""Shared by the tests and by nbval's kernels, neither of which may touch a real campaign."""

import os
import shutil
import tempfile

from hypothesis import HealthCheck, is_hypothesis_test, settings

SLOW = (
    "notebooks/",
    "tests/browser/",
    "tests/site/",
    "tests/learn/",
    "tests/what_if/",
    "tests/widgets/learn/",
    "tests/widgets/what_if/",
    "tests/campaign/test_two_tabs.py",
    "tests/core/files/test_old_lines.py",
    "tests/core/files/test_saved_in_",
    "tests/core/rules/test_outcomes.py",
    "tests/handouts/test_every_handout.py",
    "tests/sheets/test_libreoffice.py",
    "tests/test_cli.py",
    "tests/test_imports.py",
    "tests/test_notebooks.py",
)

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_configure(config):
    scratch = tempfile.mkdtemp(prefix="rulescore-tests-")
    os.environ["RULESCORE_FOLDER"] = os.path.join(scratch, "campaign")
    for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        os.environ[variable] = os.path.join(scratch, variable.lower())
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))


def pytest_collection_modifyitems(config, items):
    """Marks the tests of `pytest -m quick`: those that play few fights, and start no other program."""
    for item in items:
        path = item.path.relative_to(config.rootpath).as_posix()
        generated = is_hypothesis_test(getattr(item, "obj", None))
        if not path.startswith(SLOW) and not generated:
            item.add_marker("quick")
