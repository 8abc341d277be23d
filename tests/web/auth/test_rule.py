import pytest

from web.auth.access import LinkHolder, Person, Stranger, TokenHolder, may_manage, may_watch


@pytest.mark.parametrize(
    ("principal", "manages", "watches"),
    [
        (Person(), True, ["private", "unlisted", "public"]),
        (TokenHolder(), True, ["private", "unlisted", "public"]),
        (LinkHolder("this"), False, ["private", "unlisted", "public"]),
        (LinkHolder("another"), False, []),
        (Stranger(), False, ["unlisted", "public"]),
    ],
)
def test_what_each_principal_may_do_and_watch(principal, manages, watches):
    assert may_manage(principal) == manages
    assert [
        each for each in ("private", "unlisted", "public") if may_watch(principal, "this", each)
    ] == watches
