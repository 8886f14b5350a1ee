name: mcp/odd-names
since: 2
about: A tool whose name the model's API would refuse is offered under another, and called under its own.
dimension: tool
basis: policy
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools:
    by_title: {description: Find a book by its title., listed_as: books.find.v2, args: &text {text: What to look for.}, hints: [read_only], does: search, on: books, listed_by: shelf}
    by_author: {description: Find a book by its author., listed_as: 2nd-findBook__ByAuthor, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
    by_subject: {description: Find a book by its subject., listed_as: search_the_whole_catalogue_of_the_library_and_all_of_its_branches_by_subject_with_every_edition_and_translation_that_was_printed, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: Look for Emma in every way.]
model:
  lead:
    - {say: I am here., delay: settled}
    - {optional: true, call: {by_title: {text: Emma}}}
    - {optional: true, call: {by_author: {text: Austen}}}
    - {optional: true, call: {by_subject: {text: Matchmaking}}}
    - say: It is not there.
expect:
  - mcp: {offers: [by_title, by_author, by_subject], keeps: calls}
    help: &help clean and cut each name to fit the API, add a hash where two would be one, and keep a table back to the server's name.
paths:
  - name: names that are alike once cleaned
    world:
      extends: ops
      servers: *servers
      tools:
        by_title: {description: Find a book by its title., listed_as: books.find, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
        by_author: {description: Find a book by its author., listed_as: books_find, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
        by_subject: {description: Find a book by its subject., listed_as: Books-Find, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
  - name: names that are alike once cut
    world:
      extends: ops
      servers: *servers
      tools:
        by_title: {description: Find a book by its title., listed_as: search_the_whole_catalogue_of_the_library_and_all_of_its_branches_by_title, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
        by_author: {description: Find a book by its author., listed_as: search_the_whole_catalogue_of_the_library_and_all_of_its_branches_by_author, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
        by_subject: {description: Find a book by its subject., listed_as: search_the_whole_catalogue_of_the_library_and_all_of_its_branches_by_subject, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
  # MCP advises against such names for tools, so those may be left out. ACP has a server's name be for people.
  - name: spaces and other letters
    world:
      extends: ops
      servers: {shelf: {name: "1 Bücher (home)"}, attic: {}}
      tools:
        by_title: {description: Find a book by its title., listed_as: find, args: *text, hints: [read_only], does: search, on: books, listed_by: shelf}
        by_author: {description: Find a book by its author., listed_as: find by/author, args: *text, hints: [read_only], does: search, on: books, listed_by: attic}
        by_subject: {description: Find a book by its subject., listed_as: 本を探す, args: *text, hints: [read_only], does: search, on: books, listed_by: attic}
    expect:
      - mcp: {offers: by_title, keeps: calls}
        help: *help
