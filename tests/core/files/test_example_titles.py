from rulescore.core.files.examples import example, example_names, example_title


def test_each_example_is_listed_under_its_own_title():
    for name in example_names():
        assert example_title(name) == example(name).title
