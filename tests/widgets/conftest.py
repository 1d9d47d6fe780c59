import pytest

from rulescore.campaign.autosave import Autosave

from .driver import Driver


@pytest.fixture
def visit(tmp_path):
    """Opens pages on a scratch campaign, and fails the test if any of their callbacks raised."""
    pages = []

    def open_page(kind, *values, on=None):
        if on:
            autosave = Autosave(tmp_path)
            autosave.read()
            autosave.write(on)
        pages.append(kind(*values, folder=tmp_path))
        return Driver(pages[-1])

    yield open_page
    for page in pages:
        page.close()
        for fault in page.ui.faults:
            raise fault
