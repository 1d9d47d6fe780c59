"""Ask a timing question of any scenario."""

from .page import WhatIf

__all__ = ["WhatIf"]
