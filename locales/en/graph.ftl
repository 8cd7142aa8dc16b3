## The tool and its command

tool-graph = Show what is connected to a person, system or topic: its description, its relations with the ids of the notes behind them, and passages that mention it. Without entities, a profile of what this memory knows about.
tool-graph-entities = Up to 5 names. Any letter case or part of a name will do.
tool-graph-hops = 1 (default) or 2.
tool-graph-max-edges = The most relations. By default, the server's limit.
cli-graph = Show what is connected to an entity, or a profile of the memory
cli-graph-format = mermaid prints a flowchart of the relations in place of the text.

## Entities and their relations

graph-header = memory graph, { $time }
graph-missing = the graph is missing, LightRAG gave none: { $cause }
graph-missing-no-server = the graph is missing: this memory runs without LightRAG
graph-clamped = { $argument } cut to { $limit }
graph-not-looked-up = "{ $name }" was not looked up in the graph, so its relations are unknown. Do not invent them.
graph-several = Several entities fit "{ $name }". Ask again with one of: { $candidates }
graph-unknown = No entity "{ $name }" was found in the graph. Do not invent relations for it.
graph-unknown-then = No entity "{ $name }" was found in the graph as of that date; what cannot be dated is left out. Do not invent relations for it.
graph-near = Near matches: { $names }.
graph-second-hop = Relations of the neighbours

## What was cut. None of these may get longer for a smaller count.

graph-over-limit = relations cut by the limit of { $limit }: { $count }
graph-partly-read = only the best-connected neighbours were read, and there may be more
graph-no-room-relations = relations with no room: { $count }
graph-no-room-descriptions = descriptions with no room: { $count }
graph-no-room-passages = passages with no room: { $count }

## The profile

profile-header = memory profile
profile-notes = Notes: { $current } current, { $superseded } superseded, { $scheduled } not yet in effect.
profile-undated = Notes left out because they have no date: { $count }.
profile-span = Dates run from { $first } to { $last }.
profile-documents = Documents in LightRAG: { $processed } indexed, { $indexing } being indexed, { $waiting } waiting, { $failed } failed.
profile-projects = Projects (current notes)
profile-whole-graph = from the whole graph (entities: { $entities }, relations: { $relations })
profile-sample = from a sample of the graph, its best-connected part (entities: { $entities }, relations: { $relations })
profile-entities = Best-connected entities
profile-kinds = Entity types
profile-keywords = Relation keywords
profile-more = and { $count } more

## The profile's line in the instructions

summary-notes =
    { $count ->
        [one] At the last count this memory held 1 note.
       *[other] At the last count this memory held { $count } notes.
    }
summary-projects = Main projects: { $names }.

## Resources

resource-profile = Memory profile
resource-profile-description = What this memory knows about: notes, dates, projects and the main entities.
resource-entities = Entity catalogue
resource-entities-description = The best-connected entities with their types. memory_graph takes these names.
resource-keywords = Relation keywords
resource-keywords-description = The commonest keywords of the relations in the graph.
resource-note = Note
resource-note-description = A note by its id, with its state and history.
resource-unknown = There is no resource "{ $uri }".
