"""Links, and a whole campaign as one file."""

from .campaign_file import CampaignFile
from .received import Received
from .send import SendLink

__all__ = ["CampaignFile", "Received", "SendLink"]
