"""The plan for a query's variables gives what graphql-core does, or leaves them to it."""

from random import Random

import graphql

from rollbook.api.graphql.schema import build_schema
from rollbook.api.graphql.variables import plan_variables

ODD = None, True, 0, 2.0, 2.5, 2**31, "", "x", [], [None], [[1]], {}, {"nothing": 1}
PLAIN = {"Int": 3, "Boolean": False, "Float": 0.5}


def sent(random, kind, oddness):
    kind = graphql.get_nullable_type(kind)
    if random.random() < oddness:
        return random.choice(ODD)
    if graphql.is_list_type(kind):
        return [sent(random, kind.of_type, oddness) for _ in range(random.randrange(3))]
    if graphql.is_enum_type(kind):
        return random.choice(list(kind.values))
    if graphql.is_leaf_type(kind):
        return PLAIN.get(kind.name, "text")
    names = random.sample(list(kind.fields), 1 + (len(kind.fields) > 1 and random.random() < oddness))
    names += [
        name
        for name, each in kind.fields.items()
        if graphql.is_required_input_field(each) and random.random() >= oddness
    ]
    return {name: sent(random, kind.fields[name].type, oddness) for name in names}


def both_readings(query, variables):
    schema, document = build_schema()._schema, graphql.parse(query)
    theirs = graphql.get_variable_values(schema, document.definitions[0].variable_definitions, variables)
    ours = plan_variables(schema, document).read(variables)
    return ours and ours.coerced, None if isinstance(theirs, list) else theirs.coerced


def test_every_input_is_read_by_the_plan_and_nothing_odd_is_read_otherwise():
    random = Random(1)
    for kind in filter(graphql.is_input_object_type, build_schema()._schema.type_map.values()):
        for oddness in (0, 0, 0, *[0.25] * 20):
            variables = {"given": sent(random, kind, oddness)}
            ours, theirs = both_readings(f"query($given: {kind}!, $spare: Int) {{ __typename }}", variables)
            assert ours == theirs or (ours is None and oddness), (kind, variables)


def test_a_missing_variable_with_a_default_or_without_is_left_to_the_library():
    assert both_readings("query($n: Int = 4) { __typename }", {}) == (None, {"n": 4})
    assert both_readings("query($n: Int!) { __typename }", {}) == (None, None)
    assert both_readings("query($n: Int = 4) { __typename }", {"n": None}) == ({"n": None}, {"n": None})
