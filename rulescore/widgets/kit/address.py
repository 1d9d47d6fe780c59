"""What follows the `?` in the app's address, for the page that a link was sent to."""

import traitlets


class Address(traitlets.HasTraits):
    payload = traitlets.Unicode()


address = Address()
