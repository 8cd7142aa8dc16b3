## Инструмент и его команда

tool-graph = Показать, что связано с человеком, системой или темой: описание, связи с id заметок, из которых они взяты, и фрагменты с упоминаниями. Без entities — обзор того, о чём знает эта память.
tool-graph-entities = До 5 названий. Регистр не важен, можно часть названия.
tool-graph-hops = 1 (по умолчанию) или 2.
tool-graph-max-edges = Наибольшее число связей. По умолчанию — предел сервера.
cli-graph = Показать связи сущности или обзор памяти
cli-graph-format = mermaid выводит вместо текста схему связей.

## Сущности и их связи

graph-header = граф памяти, { $time }
graph-missing = графа нет, LightRAG его не отдал: { $cause }
graph-missing-no-server = графа нет: эта память работает без LightRAG
graph-clamped = значение { $argument } уменьшено до { $limit }
graph-not-looked-up = Поискать «{ $name }» в графе не удалось, поэтому связи неизвестны. Не выдумывайте их.
graph-several = Под «{ $name }» подходит несколько сущностей. Повторите запрос с одной из них: { $candidates }
graph-unknown = Сущность «{ $name }» в графе не найдена. Не выдумывайте для неё связи.
graph-unknown-then = Сущность «{ $name }» на эту дату в графе не найдена; всё, что нельзя датировать, пропущено. Не выдумывайте для неё связи.
graph-near = Похожие: { $names }.
graph-second-hop = Связи соседей

## Что не вошло. Эти строки не должны удлиняться при меньших числах.

graph-over-limit = связей сверх предела { $limit }: { $count }
graph-partly-read = прочитаны только соседи с наибольшим числом связей, могут быть и другие
graph-no-room-relations = не вошло связей: { $count }
graph-no-room-descriptions = не вошло описаний: { $count }
graph-no-room-passages = не вошло фрагментов: { $count }

## Обзор

profile-header = обзор памяти
profile-notes = Заметки: действующих — { $current }, заменённых — { $superseded }, ещё не вступивших в силу — { $scheduled }.
profile-undated = Не учтено заметок без даты: { $count }.
profile-span = Даты — с { $first } по { $last }.
profile-documents = Документы в LightRAG: проиндексировано — { $processed }, индексируется — { $indexing }, в очереди — { $waiting }, с ошибкой — { $failed }.
profile-projects = Проекты (действующие заметки)
profile-whole-graph = по всему графу (сущностей: { $entities }, связей: { $relations })
profile-sample = по выборке из самой связной части графа (сущностей: { $entities }, связей: { $relations })
profile-entities = Сущности с наибольшим числом связей
profile-kinds = Типы сущностей
profile-keywords = Ключевые слова связей
profile-more = и ещё { $count }

## Строка обзора в инструкциях

summary-notes =
    { $count ->
        [one] По последнему подсчёту в памяти { $count } заметка.
        [few] По последнему подсчёту в памяти { $count } заметки.
        [many] По последнему подсчёту в памяти { $count } заметок.
       *[other] По последнему подсчёту в памяти { $count } заметки.
    }
summary-projects = Основные проекты: { $names }.

## Ресурсы

resource-profile = Обзор памяти
resource-profile-description = О чём знает эта память: заметки, даты, проекты и главные сущности.
resource-entities = Каталог сущностей
resource-entities-description = Сущности с наибольшим числом связей и их типы. Эти названия принимает memory_graph.
resource-keywords = Ключевые слова связей
resource-keywords-description = Самые частые ключевые слова связей в графе.
resource-note = Заметка
resource-note-description = Заметка по её id, с состоянием и историей.
resource-unknown = Ресурса «{ $uri }» нет.
