"""The local server behind `rulescore app` and `rulescore lab`."""

import logging
import os
import secrets
import threading
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from .campaign.folder import FOLDER_VARIABLE, STATE
from .rules.problems import Mistake

HOST = "127.0.0.1"
USUAL_PORT = 8866
FIRST_PAGE = "notebooks/workbench.ipynb"
# A page that was closed without saying so loses its kernel after this long.
ORPHAN_SECONDS = 120
WIDGET_EXTENSIONS = ["anywidget", "@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"]
JUPYTER_NEWS = "@jupyterlab/apputils-extension:announcements"
LARGEST_MESSAGE = 32 * 1024 * 1024  # room for the largest upload


def _before_a_page(request: Any, notebook: Any, cwd: str) -> None:
    # Reading this sets the cookie without which a closing page cannot stop its kernel.
    request.xsrf_token  # noqa: B018
    # The cells that teach the Python interface are for JupyterLab.
    notebook.cells = [cell for cell in notebook.cells if "python" not in cell.metadata.get("tags", ())]


def _without_news(_request: Any, page: dict[str, Any]) -> dict[str, Any]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", ()), JUPYTER_NEWS]}


def _config(folder: Path, port: int | None, token: str, lab: bool) -> Config:
    config = Config()
    config.IdentityProvider.token = token
    server = config.ServerApp
    server.ip, server.port, server.root_dir = HOST, port or USUAL_PORT, str(folder)
    server.port_retries = 0 if port else 50
    server.default_url = f"/lab/tree/{FIRST_PAGE}" if lab else f"/voila/render/{FIRST_PAGE}"
    server.open_browser, server.allow_root, server.allow_remote_access = False, True, False
    server.log_level, server.answer_yes = logging.ERROR, True
    server.jpserver_extensions = {"voila.server_extension": True, "jupyterlab": lab}
    server.tornado_settings = {"websocket_max_message_size": LARGEST_MESSAGE}
    # A throttled connection would drop redraws.
    config.ZMQChannelsWebsocketConnection.limit_rate = False
    config.VoilaConfiguration.extension_allowlist = WIDGET_EXTENSIONS
    # Otherwise other users of the machine could listen to a kernel.
    config.MappingKernelManager.transport_encryption = "auto"
    if lab:
        config.LabApp.log_level, config.LabApp.extension_manager = logging.ERROR, "readonly"
        server.tornado_settings["page_config_hook"] = _without_news
        config.LabApp.workspaces_dir = str(folder / STATE / "lab")
        config.LabApp.default_url = server.default_url
    else:
        # Voila links icons and MathJax on other hosts. No page needs them, and offline they would stall it.
        policy = "frame-ancestors 'self'; default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
        config.VoilaConfiguration.prelaunch_hook = _before_a_page
        server.tornado_settings["headers"] = {"Content-Security-Policy": policy}
        server.terminals_enabled = False
        config.MappingKernelManager.cull_idle_timeout = ORPHAN_SECONDS
        config.MappingKernelManager.cull_interval = ORPHAN_SECONDS // 4
    return config


def serve(folder: Path, lab: bool, port: int | None, browser: bool) -> None:
    os.environ[FOLDER_VARIABLE] = str(folder)
    logging.captureWarnings(True)  # Jupyter's deprecation warnings mean nothing to a player
    token = secrets.token_hex(24)
    config = _config(folder, port, token, lab)
    server = ServerApp.instance(config=config)
    # Given as options, these outrank any Jupyter settings on the machine.
    guards = [f"--ip={HOST}", f"--IdentityProvider.token={token}", f"--ServerApp.root_dir={folder}"]
    try:
        server.initialize(guards, find_extensions=lab)
    except SystemExit:
        raise Mistake(f"port {port or USUAL_PORT} cannot be used", "Choose another with --port.") from None
    address = f"http://{HOST}:{server.port}{config.ServerApp.default_url}?token={token}"

    def announce() -> None:
        print(f"Your work is kept in {folder}\nOpen {address}\nPress Ctrl+C here to stop.", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    # The server starts to listen in the callback before this one.
    server.io_loop.add_callback(announce)
    server.start()
