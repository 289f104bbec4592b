"""A game and options for these tests."""

HUNT = """
game: hunt
actions: [shoot, hide]
features:
  raining: bool
factors:
  prey: [hare, boar]
  meat: {expected: {node: catch, values: {part: 4, whole: 10}}, traits: {greed: 1}}
chance:
  hit:
    outcomes: [true, false]
    given: [action, raining]
    table:
      - {when: {action: hide}, then: {false: 1}}
      - {when: {raining: true}, then: {true: 0.4, false: 0.6}}
      - {then: {true: 0.8, false: 0.2}}
  catch:
    outcomes: [nothing, part, whole]
    given: [hit, prey]
    table:
      - {when: {hit: false}, then: {nothing: 1}}
      - {when: {prey: hare}, then: {part: 1}}
      - {when: {prey: boar}, then: {nothing: 0.5, whole: 0.5}}
"""


def option(action, id_="", **factors):
    return {"action": action, "id": id_, "factors": factors}
