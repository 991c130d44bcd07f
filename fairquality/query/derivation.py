"""A derived column's expression, made to treat blank cells as conditions do."""

from sqlglot import exp

from fairquality.basics.text import fold


def without_fall_through(tree: exp.Expr) -> exp.Expr:
    """In SQL, a blank cell falls through to a CASE's ELSE. Here it gives no value, unless it is asked about."""
    tree = tree.copy()
    for case in list(tree.find_all(exp.Case)):
        asked = {
            fold(column.name) for test in case.find_all(exp.Is, exp.Coalesce) for column in test.find_all(exp.Column)
        }
        branches = []
        for branch in case.args["ifs"]:
            test = case.this or branch.this
            if any(fold(column.name) not in asked for column in test.find_all(exp.Column)):
                branches.append(
                    exp.If(this=exp.Is(this=exp.Paren(this=test.copy()), expression=exp.Null()), true=exp.Null())
                )
            whole_test = exp.EQ(this=case.this.copy(), expression=branch.this) if case.this else branch.this
            branches.append(exp.If(this=whole_test, true=branch.args["true"]))
        case.set("ifs", branches)
        case.set("this", None)
    return tree
