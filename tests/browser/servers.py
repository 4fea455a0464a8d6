"""Real notebook servers on loopback, with private settings, and a notebook open in one."""

import ast
import json
import os
import re
import socket
import sys
import urllib.request
import uuid
from contextlib import contextmanager
from functools import partial

import nbformat
from playwright.sync_api import expect

import quetwidgets as qw
from tests.browser.programs import listening

expect.set_options(timeout=30_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(url, method="GET"):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, method=method), timeout=20) as reply:
        return reply.read()


@contextmanager
def server(folder, *arguments, python=sys.executable):
    """Run `python -m ...` in a folder, with {port} filled in. Yields its address."""
    port, private = free_port(), folder / ".private"
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(private / name) for name in (*homes, "XDG_CONFIG_HOME")}
    command = [python, "-m", *(part.replace("{port}", str(port)) for part in arguments)]
    with listening(command, port, folder, env=environment):
        yield f"http://127.0.0.1:{port}"


def jupyter(folder):
    """One server for both JupyterLab and Notebook 7, without the panels that nbgrader adds."""
    file = folder / ".private/JUPYTER_CONFIG_DIR/labconfig/page_config.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"disabledExtensions": {"@jupyter/nbgrader": True}}))
    parts = ("formgrader", "validate_assignment", "assignment_list", "course_list")
    off = {f"nbgrader.server_extensions.{part}": False for part in parts}
    setting(folder, "apputils-extension/notification", fetchNews="false", checkForUpdates=False)
    return server(
        folder,
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port={port}",
        "--IdentityProvider.token=",
        f"--ServerApp.jpserver_extensions={off}",
        "--ServerApp.disable_check_xsrf=True",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )


def setting(folder, plugin, **values):
    home = folder / ".private/JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab"
    file = home / f"{plugin}.jupyterlab-settings"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(values))


def write_notebook(folder, cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    name = f"{uuid.uuid4().hex[:8]}.ipynb"
    nbformat.write(notebook, folder / name)
    return name


_PANEL = "window.jupyterapp?.shell.currentWidget"


class Notebook:
    """A notebook open in JupyterLab, or with `app="notebooks"` in Notebook 7."""

    def __init__(self, page, url, name, app="lab"):
        self.page, self.url, self.name = page, url, name
        route = f"lab/workspaces/{uuid.uuid4().hex[:8]}/tree" if app == "lab" else app
        page.goto(f"{url}/{route}/{name}")
        self.wait_for_kernel()
        if app == "lab":
            page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        self.page.wait_for_function(
            f"{_PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
            " && !document.querySelector('#jupyterlab-splash')"
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run(self, code, wait=True):
        """Run code in a new last cell. Returns that cell."""
        key = uuid.uuid4().hex
        self.page.evaluate(
            f"""([source, id]) => {{
                const notebook = {_PANEL}.content, count = notebook.widgets.length;
                const metadata = {{trusted: true}};
                const cell = {{cell_type: "code", source, metadata}};
                notebook.model.sharedModel.insertCell(count, cell);
                notebook.deselectAll();
                notebook.activeCellIndex = count;
                notebook.activeCell.node.dataset.test = id;
            }}""",
            [code, key],
        )
        run = "jupyterapp.commands.execute('notebook:run-cell')"
        self.page.evaluate(f"async () => {{ {'await' if wait else 'void'} {run} }}")
        return self.page.locator(f'[data-test="{key}"]')

    def value(self, expression):
        """The value of an expression in the kernel, by way of JSON."""
        reply = self.page.evaluate(
            f"""async (x) => (await {_PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{x}}}}).done).content""",
            f"__import__('json').dumps({expression})",
        )["user_expressions"]["x"]
        assert reply["status"] == "ok", reply
        return json.loads(ast.literal_eval(reply["data"]["text/plain"]))

    def board(self, code):
        """Run code that shows a board, and return it."""
        return LiveBoard(self.run(code).locator(".qw").first)

    def outputs(self):
        """All that the notebook would save under its cells, as text."""
        cells = f"{_PANEL}.content.model.toJSON().cells"
        return self.page.evaluate(f"JSON.stringify({cells}.map(cell => cell.outputs))")

    def wait_for_output(self, text):
        self.page.wait_for_function(
            f"text => JSON.stringify({_PANEL}.content.model.toJSON()).includes(text)", arg=text
        )

    def clear(self):
        self.page.evaluate(
            f"""() => {{ const model = {_PANEL}.content.model.sharedModel;
                model.deleteCellRange(0, model.cells.length) }}"""
        )

    def cell_count(self):
        return self.page.evaluate(f"{_PANEL}.content.widgets.length")

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        light = str(name == "Light").lower()
        self.page.wait_for_selector(f'body[data-jp-theme-light="{light}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def shut_down(self):
        for session in json.loads(fetch(f"{self.url}/api/sessions")):
            if session["path"] == self.name:
                fetch(f"{self.url}/api/sessions/{session['id']}", "DELETE")


class LiveBoard:
    """A board in any host."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.status, self.notice = root.locator(".qw-status"), root.locator(".qw-notice")
        self.more = root.get_by_role("button", name="More", exact=True)
        expect(self.status).to_be_visible(timeout=60_000)

    def square(self, name):
        return self.root.locator(f'[data-square="{name}"]')

    def tool(self, key):
        """A button. To click, tap or focus one that lies under More opens that menu first."""
        selector = f'button[data-key="{key}"]'
        button = self.root.locator(selector).first

        def reaching(act, *arguments, **options):
            button.wait_for(state="attached")
            if self.root.locator(f".qw-menu[hidden] {selector}").count():
                self.more.press("Enter")
            return act(*arguments, **options)

        for name in ("click", "dblclick", "tap", "focus", "press", "hover"):
            setattr(button, name, partial(reaching, getattr(button, name)))
        return button

    def section(self, key):
        return self.root.locator(f'[data-section="{key}"]')

    def item(self, section, key):
        return self.section(section).locator(f'[data-key="{key}"]')

    def write(self, square, number):
        self.square(square).click()
        self.page.keyboard.type(f"{number}\n")
        self.expect_square(square, number)

    def expect_square(self, square, content):
        pattern = re.compile(rf"^{square}: {content}\b")
        expect(self.square(square)).to_have_attribute("aria-label", pattern)

    @contextmanager
    def change(self):
        """Wait, after the block, until the game has changed."""
        revision = self.root.get_attribute("data-rev")
        yield
        expect(self.root).not_to_have_attribute("data-rev", revision)


def opened(page, file):
    page.goto(file.as_uri())
    return LiveBoard(page.locator(".qw"))


def exported(page, game, folder, **options):
    qw.export(game, folder / "page.html", **options)
    return opened(page, folder / "page.html")
