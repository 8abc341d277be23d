from tests.support.library import client, code, signed_in
from tests.support.site import PASSWORD


def change(browser, current, new):
    return browser.put("/api/password", json={"current_password": current, "new_password": new})


def is_in(browser):
    return browser.get("/api/queue").status_code == 200


def test_there_is_no_default_password_and_each_change_ends_sign_ins(make_site):
    site = make_site("sqlite", ONEREEL_ADMIN_PASSWORD="")
    site.start("web")
    refused = client(site).post("/login", data={"password": ""})
    assert refused.status_code == 403 and "No password is set" in refused.text

    assert "at least 8" in site.invoke("password", input="short\n", check=False).stderr
    site.cli("password", input="crème brûlée\r\n")
    browser, other = signed_in(site, "crème brûlée"), signed_in(site, "cre\u0300me brûlée")

    assert code(change(browser, "wrong", "a new password")) == (403, "wrong_password")
    assert code(change(browser, "crème brûlée", "short")) == (400, "invalid")
    assert is_in(other)
    assert change(browser, "crème brûlée", "a new password").status_code == 204
    assert not is_in(browser) and not is_in(other)

    browser = signed_in(site, "a new password")
    assert [change(browser, "wrong", "x" * 8).status_code for _ in range(6)] == [403] * 5 + [429]


def test_the_variable_rules_while_it_is_set(make_site):
    site = make_site("sqlite")
    web = site.start("web")

    def restart(**env):
        nonlocal web
        web.terminate()
        web.wait()
        web = site.start("web", **env)

    browser = signed_in(site)
    assert code(change(browser, PASSWORD, "a new password")) == (409, "conflict")
    # From a shell that lacks the server's environment.
    refused = site.invoke("password", input="a new password\n", check=False, ONEREEL_ADMIN_PASSWORD="")
    assert refused.returncode == 1 and "ONEREEL_ADMIN_PASSWORD" in refused.stderr

    restart()
    assert is_in(browser)
    restart(ONEREEL_ADMIN_PASSWORD="another password")
    assert not is_in(browser)
    restart(ONEREEL_ADMIN_PASSWORD="")
    assert change(signed_in(site, "another password"), "another password", PASSWORD).status_code == 204
