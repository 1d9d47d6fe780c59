"""Links, and a whole campaign as one file."""

from rulescore.widgets.sharing.campaign_file import CampaignFile
from rulescore.widgets.sharing.received import Received
from rulescore.widgets.sharing.send import SendLink

__all__ = ["CampaignFile", "Received", "SendLink"]
