from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.audit.tree import Tree, consistency_path, inclusion_path
from tests.audit import naive

seeded = settings(derandomize=True, deadline=None, database=None)
LEAVES = st.integers(1, 70).flatmap(
    lambda size: st.lists(st.binary(max_size=4), min_size=size, max_size=size)
)


def test_an_empty_tree_has_the_hash_of_nothing():
    assert Tree().root() == naive.root([])


@seeded
@given(LEAVES)
def test_a_tree_kept_as_its_right_edge_has_the_naive_root(leaves):
    tree = Tree()
    for leaf in leaves:
        tree = Tree(tree.size, tree.edge)
        tree.append(leaf)
    assert tree.root() == naive.root(leaves)


@seeded
@given(LEAVES, st.data())
def test_proofs_of_any_earlier_tree_are_the_naive_ones(leaves, data):
    completed = dict(enumerate(map(Tree().append, leaves)))
    size = data.draw(st.integers(1, len(leaves)))
    index = data.draw(st.integers(0, size - 1))
    included = [span.hash(completed) for span in inclusion_path(index, size)]
    consistent = [span.hash(completed) for span in consistency_path(index + 1, size)]
    assert included == naive.inclusion(index, leaves[:size])
    assert consistent == naive.consistency(index + 1, leaves[:size])
