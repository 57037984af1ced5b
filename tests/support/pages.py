"""Steps at the page, as a person takes them."""

from playwright.sync_api import expect

MARKUP = "<script>alert(1)<script><img src=x onerror=alert(2)>"


def judge(page, path, label=None):
    page.set_input_files("#folder" if path.is_dir() else "#file", path)
    expect(page.locator("#file-name")).to_contain_text(f"{path.name}: ")
    if label:
        page.select_option("#label", label)
    page.click("#run")
    ready(page)


def ready(page):
    expect(page.locator("main:not([inert]) #list")).to_be_visible()
    expect(page.locator("#activity")).to_be_hidden()


def headline_is(page, round_number, decided, suspects):
    expect(page.locator("#headline")).to_contain_text(f"Round {round_number}: {decided} of {suspects} suspect")


def suspects_of(page):
    return int(page.inner_text("#tab-suspects").split()[1].replace(",", ""))


def verdicts(page):
    return page.locator("#cards .verdict")


def downloaded(page, button="#download"):
    with page.expect_download() as started:
        page.click(button)
    return started.value


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
