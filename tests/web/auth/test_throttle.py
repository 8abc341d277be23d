from web.auth.throttle import MAX_GUESSERS, Throttle


def test_five_guesses_and_then_one_each_half_minute():
    throttle = Throttle()
    assert [throttle.take("a", 100) for _ in range(7)] == [0, 0, 0, 0, 0, 30, 30]
    assert throttle.take("b", 100) == 0
    assert [throttle.take("a", at) for at in (120, 130, 130)] == [10, 0, 30]
    throttle.forgive("a")
    assert throttle.take("a", 130) == 0


def test_the_oldest_guessers_are_forgotten_to_bound_memory():
    throttle = Throttle()
    for guesser in ["a"] * 5 + [str(number) for number in range(MAX_GUESSERS)]:
        throttle.take(guesser, 0)
    assert throttle.take("a", 0) == 0
