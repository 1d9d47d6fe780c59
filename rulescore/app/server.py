"""The local server behind `rulescore app` and `rulescore lab`."""

import contextlib
import logging
import os
import secrets
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from rulescore.app.notebooks import LEFT_TO_JUPYTER
from rulescore.campaign.folder import FOLDER_VARIABLE, STATE
from rulescore.core.model.problems import Mistake

HOST = "127.0.0.1"
USUAL_PORT = 8866
SHELL = "notebooks/app.ipynb"
FIRST_NOTEBOOK = "notebooks/rules.ipynb"
# The app shuts down a kernel that has been idle this long, in case its page closed without stopping it.
ORPHAN_SECONDS = 1800
WIDGET_EXTENSIONS = ["anywidget", "@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"]
JUPYTER_NEWS = "@jupyterlab/apputils-extension:announcements"
LARGEST_MESSAGE = 32 * 1024 * 1024  # room for the largest upload
# Voila links icons and MathJax on other hosts. No page needs them, and offline they would stall it.
POLICY = "frame-ancestors 'self'; default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"


class _OnlyThisPython(KernelSpecManager):
    """Offers only the running Python as a kernel, since the user's other kernels may not have Rulescore installed."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def _before_a_page(request: Any, notebook: Any, cwd: str) -> None:
    """Voila calls this before it runs a notebook. It removes the cells that are meant for Jupyter only."""
    # Reading this sets the cookie without which a closing page cannot stop its kernel.
    request.xsrf_token  # noqa: B018
    notebook.cells = [cell for cell in notebook.cells if LEFT_TO_JUPYTER not in cell.metadata.get("tags", ())]


def _without_news(_request: Any, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's page settings, with its pop-up about Jupyter news turned off."""
    return page | {"disabledExtensions": [*page.get("disabledExtensions", ()), JUPYTER_NEWS]}


def _config(folder: Path, port: int | None, lab: bool) -> Config:
    """All the settings of a Jupyter server that shows the campaign in JupyterLab, or else in Voila as the app."""
    config = Config()
    config.IdentityProvider.token = secrets.token_hex(24)
    server = config.ServerApp
    server.ip = HOST
    server.port = port or USUAL_PORT
    if port:
        server.port_retries = 0  # Jupyter would otherwise try others nearby
    server.root_dir = str(folder)
    server.open_browser = False
    server.allow_root = True
    server.log_level = logging.ERROR
    server.answer_yes = True
    server.kernel_spec_manager_class = _OnlyThisPython
    server.tornado_settings = {"websocket_max_message_size": LARGEST_MESSAGE}
    # A throttled connection would drop redraws.
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    # Otherwise other users of the machine could listen to a kernel.
    config.MappingKernelManager.transport_encryption = "auto"
    if lab:
        server.jpserver_extensions = {"jupyterlab": True}
        server.default_url = f"/lab/tree/{FIRST_NOTEBOOK}"
        config.LabApp.log_level = logging.ERROR
        config.LabApp.extension_manager = "readonly"
        config.LabApp.workspaces_dir = str(folder / STATE / "lab")
        config.LabApp.default_url = server.default_url
        server.tornado_settings["page_config_hook"] = _without_news
    else:
        server.jpserver_extensions = {"voila.server_extension": True}
        server.default_url = f"/voila/render/{SHELL}"
        config.VoilaConfiguration.extension_allowlist = WIDGET_EXTENSIONS
        config.VoilaConfiguration.prelaunch_hook = _before_a_page
        # Voila would serve the folder's pictures to anyone, without the token.
        config.VoilaConfiguration.file_allowlist = []
        server.tornado_settings["headers"] = {"Content-Security-Policy": POLICY}
        server.terminals_enabled = False
        config.MappingKernelManager.cull_idle_timeout = ORPHAN_SECONDS
    return config


def serve(folder: Path, lab: bool, port: int | None, browser: bool) -> None:
    """Serves the campaign until the user stops it."""
    logging.captureWarnings(True)  # Jupyter's deprecation warnings mean nothing to a player
    config = _config(folder, port, lab)
    # Jupyter, IPython and Voila read settings from the user's folders and the current one. None may apply here.
    with tempfile.TemporaryDirectory() as blank, contextlib.chdir(blank):
        os.environ.update({FOLDER_VARIABLE: str(folder), "JUPYTER_NO_CONFIG": "1", "IPYTHONDIR": blank})
        server = ServerApp.instance(config=config)
        try:
            server.initialize([], find_extensions=False)
        except SystemExit:
            raise Mistake(f"port {port or USUAL_PORT} cannot be used", "Choose another with --port.") from None
        address = f"http://{HOST}:{server.port}{config.ServerApp.default_url}?token={config.IdentityProvider.token}"

        def announce() -> None:
            print(f"Your work is kept in {folder}\nOpen {address}\nPress Ctrl+C here to stop.", flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        # Callbacks run in order, and `initialize` has queued the one that listens. So the address works once printed.
        server.io_loop.add_callback(announce)
        server.start()
