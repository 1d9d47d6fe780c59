"""Chromium, less what the oldest browsers in docs/site.md lack."""

from playwright.sync_api import expect

from .harness import click

AS_SAFARI_16 = """
for (const name of ["showPopover", "hidePopover", "togglePopover"]) delete HTMLElement.prototype[name];
delete Element.prototype.checkVisibility;
delete Object.groupBy;
delete Promise.withResolvers;
for (const kind of [Document, Element]) {
  for (const name of ["querySelector", "querySelectorAll", "matches", "closest"]) {
    const real = kind.prototype[name];
    kind.prototype[name] = function (css) { return real.call(this, css.replace(":popover-open", ":unknown")); };
  }
}
const strip = () => document.querySelectorAll("[popover]").forEach((node) => node.removeAttribute("popover"));
new MutationObserver(strip).observe(document, { subtree: true, childList: true, attributeFilter: ["popover"] });
"""


def test_edits_and_messages_work_without_popovers(app, page):
    page.add_init_script(AS_SAFARI_16)
    page.goto(app.address)
    page.get_by_role("slider", name="Combat Actions").press("ArrowRight")
    expect(page.locator(".rs-headline")).to_contain_text("on Action 6 of Phase 1 (2 s)")
    click(page, "Remove")
    expect(page.locator(".rs-toast")).to_be_in_viewport(ratio=1)
    click(page, "Close this message")
    expect(page.locator(".rs-toast")).to_have_count(0)
