import pytest

from orgos_env.core.following import follow
from tests.support.depot import Alarm


def solution(seen):
    seen.append((yield Alarm(on=True)))
    seen.append((yield Alarm(on=False)))


def test_each_result_goes_back_to_the_solution_even_an_empty_one():
    seen = []
    follow(solution(seen), lambda action: {"on": True} if action.on else {})
    assert seen == [{"on": True}, {}]


def test_none_stops_the_solution_where_it_is():
    seen, sent = [], []
    follow(solution(seen), sent.append)
    assert (seen, sent) == ([], [Alarm(on=True)])


def test_a_stop_iteration_in_send_does_not_pass_for_the_solutions_end():
    with pytest.raises(StopIteration):
        follow(solution([]), lambda _: next(iter(())))
