"""What follows the `?` in the app's address, for the page that a link was sent to."""

import traitlets


class Address(traitlets.HasTraits):
    """The app sets `payload` whenever its address changes, and a page observes it."""

    payload = traitlets.Unicode()


address = Address()
