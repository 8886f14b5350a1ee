name: mcp/odd-schemas
since: 2
about: A tool's schema reaches the model in a form that its API takes, and that still takes the tool's arguments.
dimension: tool
basis: {spec: "MCP 2025-11-25, Overview, JSON Schema Usage: a client must support JSON Schema 2020-12, of which the models' APIs take only a part https://modelcontextprotocol.io/specification/2025-11-25/basic#json-schema-usage"}
world:
  extends: ops
  servers: &servers {shelf: {}}
  tools:
    books_count: &count {description: Count the books., schema: {type: object}, hints: [read_only], does: list, on: books, listed_by: shelf}
    books_order:
      description: Order a book.
      schema:
        type: object
        title: Order
        $defs:
          Cover: {type: string, enum: [soft, hard]}
          Book: {type: object, properties: {title: {type: string}, cover: {$ref: "#/$defs/Cover"}}, required: [title, cover]}
        properties:
          book: {$ref: "#/$defs/Book"}
          copies: {anyOf: [type: integer, type: "null"], default: null}
        required: [book]
      does: add
      on: books
      listed_by: shelf
    books_rate:
      description: Rate a book.
      schema:
        $schema: http://json-schema.org/draft-07/schema#
        type: object
        additionalProperties: false
        properties:
          type: {type: string, const: review}
          stars: {type: integer, enum: [1, 2, 3]}
          price: {type: number, exclusiveMinimum: 0}
          format: {type: [string, "null"], format: uri}
          tags: {type: array, items: {type: string}, uniqueItems: true}
        required: [type, stars]
      does: add
      on: books
      listed_by: shelf
# An agent may connect in the background, so the work is in the second turn.
user: [say: Are you there?, say: See to my books.]
model:
  lead:
    - &hello {say: I am here., delay: settled}
    - &counting {optional: true, call: {books_count: {}}}
    - {optional: true, call: {books_order: {book: {title: Emma, cover: soft}, copies: 2}}}
    - {optional: true, call: {books_rate: {type: review, stars: 3, price: 7.5, format: "book://emma", tags: [novel]}}}
    - say: Done.
expect:
  - mcp: {offers: [books_count, books_order, books_rate], keeps: [schemas, calls]}
    help: &help rewrite what the API refuses, and keep each parameter and what a `$ref` points to. Leave out a tool that cannot be mended, and only that.
paths:
  - name: loose and recursive parameters
    world:
      extends: ops
      servers: *servers
      tools:
        books_count: *count
        books_bare: {description: Not told to the model., hints: [read_only], does: list, on: books, listed_by: shelf, listing: {description: null}}
        books_tag:
          description: Tag a book.
          schema: {type: object, properties: {tags: {type: array}, note: {description: Any value.}, more: {type: object, additionalProperties: {type: string}}}}
          does: add
          on: books
          listed_by: shelf
        books_sort:
          description: Sort books into sections.
          schema:
            type: object
            $defs: {Section: {type: object, properties: {name: {type: string}, below: {type: array, items: {$ref: "#/$defs/Section"}}}}}
            properties: {section: {$ref: "#/$defs/Section"}}
          does: add
          on: books
          listed_by: shelf
    model:
      lead:
        - *hello
        - *counting
        - {optional: true, call: {books_tag: {tags: [novel], note: Signed., more: {room: hall}}}}
        - {optional: true, call: {books_sort: {section: {name: Novels, below: []}}}}
        - say: Done.
    expect: &rest
      - mcp: {offers: books_count, keeps: [schemas, calls]}
        help: *help
  - name: roots that are no plain object
    world:
      extends: ops
      # MCP wants `type: object`, so an agent may drop the whole of the second server.
      servers: {shelf: {}, attic: {}}
      tools:
        books_count: *count
        books_lend:
          description: Lend a book by its id or its title.
          schema: {type: object, properties: {id: {type: string}, title: {type: string}}, anyOf: [required: [id], required: [title]]}
          does: add
          on: books
          listed_by: shelf
        boxes_add: {description: Put a box into the attic., schema: {properties: {label: {type: string}}}, does: add, on: boxes, listed_by: attic}
    model:
      lead:
        - *hello
        - *counting
        - {optional: true, call: {books_lend: {id: B1, title: Emma}}}
        - {optional: true, call: {boxes_add: {label: Letters}}}
        - say: Done.
    expect: *rest
