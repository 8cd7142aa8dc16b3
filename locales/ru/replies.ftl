## Единицы

unit-decimal-separator = ,
unit-seconds = { $number } с
unit-minutes = { $number } мин
unit-hours = { $number } ч
unit-days = { $number } дн
days-between = с { $first } по { $last }
days-since = с { $first }
days-until = по { $last }
unit-mebibytes = { $number } МиБ

## Пометки в ярлыке заметки

label-project = проект { $name }
label-by = автор { $name }
label-takes-effect = в силе с { $date }
label-replaces = заменяет { $ids }
label-retracts = отменяет { $ids }
label-retraction = отмена
label-superseded = заменена
label-superseded-by = заменена на { $ids }
label-forgotten = забыта
label-missing = пропала с сервера
label-needs-review = нужен пересмотр
label-reaffirmed = подтверждена { $date }
label-in-conflict = есть конфликт
label-conflicts-with = конфликт с { $ids }
label-newer-than = новее, чем { $id } от { $date }
label-newer-than-undated = новее, чем { $id }
label-corrects = исправляет { $ids }
label-corrected-by = частично исправлена в { $ids }
label-corrected-part-changed = исправляла часть { $ids }, которая с тех пор изменилась
state-current = актуальна
state-scheduled = ещё не вступила в силу

## Части нескольких ответов

reply-fragments = Фрагменты заметок
reply-nearest = Ближайшие заметки
reply-entities = Сущности
reply-relations = Связи
reply-may-be-outdated = могло устареть
reply-text-not-held = текста нет на этой машине

## Поиск. Строка о том, что не вошло, не должна удлиняться при меньших числах.

search-header = память: режим { $mode }, { $time }
search-undated =
    { $count ->
        [one] пропущена { $count } строка графа без даты
        [few] пропущены { $count } строки графа без даты
       *[many] пропущено { $count } строк графа без даты
    }
search-undated-brief = граф без дат скрыт
search-no-match = В памяти ничего не найдено. Сообщите пользователю, что сведений об этом нет, и ничего не выдумывайте.
search-no-match-by-words = В памяти ничего не найдено по этим словам. Сравнивались только слова, поэтому, прежде чем сообщать о пробеле, попробуйте другие слова или другой язык; ничего не выдумывайте.
search-nothing-fits = В памяти нет ничего явно подходящего. Если ответа нет и ниже, так и скажите пользователю; не выдумывайте.
search-filtered = В пределах этого фильтра ничего не найдено. Прежде чем сообщать о пробеле, повторите поиск без него.
search-incomplete = Поиск был неполным, поэтому пустой результат ничего не доказывает. { $cause }
search-incomplete-journal = Поиск был неполным, поэтому пустой результат ничего не доказывает: не удалось прочитать локальный журнал. Как это исправить, подскажет memory_status.
search-incomplete-late = Поиск был неполным, поэтому пустой результат ничего не доказывает: локальный индекс не успел к сроку. Повторите поиск с wait.
search-incomplete-mirror = Поиск был неполным, поэтому пустой результат ничего не доказывает: на этой машине есть не все документы LightRAG. Повторите поиск в режиме mix.
search-passages = фрагментов — { $passages }
search-graph-lines = строк графа — { $lines }
search-left-out-passages = не вошло { search-passages }
search-left-out-lines = не вошло { search-graph-lines }
search-left-out-both = не вошло { search-passages }, { search-graph-lines }
search-left-out-notes = не вошло заметок за период: { $count }; все даст memory_list с since и until

## Чего поиск не охватил. Краткие формы делят одну строку в самых маленьких ответах.

caveat-fell-back = переход на naive: { $cause }
caveat-fell-back-brief = переход на naive
caveat-no-server = только локальный журнал, без LightRAG: { $cause }
caveat-no-server-brief = без LightRAG
caveat-partial-mirror = документов, целиком лежащих в зеркале: { $whole } из { $documents }
caveat-partial-mirror-brief = зеркало неполное
caveat-catalogue = изменения с других машин могли не дойти
caveat-catalogue-brief = могло устареть
caveat-weak = слабое совпадение: возможно, ответа здесь нет
caveat-weak-brief = слабое совпадение
caveat-as-of = по состоянию на { $date }
caveat-one-author = только автор { $name }
caveat-one-period = только { $period }
caveat-period-read = понятый период: { $period }
caveat-one-project = только проект { $name }
caveat-local-late = локальный индекс не успел к сроку, поэтому свежих заметок может не быть
caveat-local-late-brief = локальный индекс не успел
caveat-journal = локальный журнал не просмотрен: { $cause }
caveat-journal-brief = сбой журнала
miss-late = нет ответа за отведённые { $time }
miss-slower-than-usual = нет ответа за обычные { $time }
miss-stalled = завис на прежних запросах
miss-busy = слишком много одновременных запросов
miss-no-match = в графе ничего не найдено
miss-empty-graph = граф пуст, хотя заметки были проиндексированы: возможно, хранилище недоступно или очищено
miss-with-cure = LightRAG не завершил поиск: { $cause }. Повторите поиск с wait: true или проверьте memory_status.

## Уведомления

notice-stuck = Доставка в LightRAG застряла, на этой машине всё цело: { $backlog }. См. memory_status.
notice-missing =
    { $count ->
        [one] Из LightRAG пропала { $count } заметка; пропавшее в поиск не попадает. Отправить заново: lightrag-memory sync --restore
        [few] Из LightRAG пропали { $count } заметки; пропавшее в поиск не попадает. Отправить заново: lightrag-memory sync --restore
       *[many] Из LightRAG пропало { $count } заметок; пропавшее в поиск не попадает. Отправить заново: lightrag-memory sync --restore
    }
notice-lost =
    { $count ->
        [one] В списке LightRAG не хватает { $count } заметки: его хранилище недоступно, очищено или восстановлено из копии. Сохранённый здесь текст по-прежнему участвует в поиске. Отправить заново: lightrag-memory sync --restore
        [few] В списке LightRAG не хватает { $count } заметок: его хранилище недоступно, очищено или восстановлено из копии. Сохранённый здесь текст по-прежнему участвует в поиске. Отправить заново: lightrag-memory sync --restore
       *[many] В списке LightRAG не хватает { $count } заметок: его хранилище недоступно, очищено или восстановлено из копии. Сохранённый здесь текст по-прежнему участвует в поиске. Отправить заново: lightrag-memory sync --restore
    }
notice-other-journal =
    { $count ->
        [one] В другом журнале есть { $count } заметка. Перенести сюда: { $command }
        [few] В другом журнале есть { $count } заметки. Перенести сюда: { $command }
       *[many] В другом журнале есть { $count } заметок. Перенести сюда: { $command }
    }
notice-brief = { $troubles }: см. memory_status
notice-stuck-brief = сбой доставки
notice-missing-brief = пропали заметки
notice-other-journals-brief = другие журналы

## Доставка

delivery = Доставка: { $stage }.
delivery-local = заметка хранится только в журнале на этой машине
delivery-queued = в очереди на отправку в LightRAG
delivery-accepted = LightRAG принял заметку, но ещё не проиндексировал
delivery-repairing = сбой, следующая попытка через { $time }
delivery-indexed = заметка проиндексирована в LightRAG
delivery-deleting = ожидается удаление из LightRAG, его завершит работающий MCP-сервер или lightrag-memory sync
delivery-deleted = заметка удалена из LightRAG
delivery-missing = заметка пропала из LightRAG; lightrag-memory sync --restore отправит её заново
delivery-not-indexed = документ есть в LightRAG, но не проиндексирован
backlog-notes =
    { $count ->
        [one] { $count } заметка
        [few] { $count } заметки
       *[many] { $count } заметок
    }
backlog-deletions =
    { $count ->
        [one] { $count } удаление
        [few] { $count } удаления
       *[many] { $count } удалений
    }
backlog-age = ожидание до { $time }
trouble-unreachable = LightRAG недоступен
trouble-timeout = LightRAG не ответил вовремя
trouble-unauthorized = LightRAG отказал в доступе: проверьте LIGHTRAG_API_KEY или логин и пароль
trouble-server-error = LightRAG вернул ошибку
trouble-wrong-address = по этому адресу отвечает не API LightRAG: проверьте LIGHTRAG_URL
trouble-busy = LightRAG занят
trouble-refused = LightRAG отклонил заметку
trouble-indexing-failed = индексация не удалась
trouble-stranded = LightRAG принял заметку, но так и не проиндексировал
trouble-vanished = LightRAG принял заметку и потерял её
trouble-not-deleted = LightRAG ещё не удалил заметку

## Сохранение, отслеживание и забывание. Скрипты ищут «id: » в первой строке ответа о сохранении.

saved = Сохранено, id: { $id }
saved-already = Уже сохранено, id: { $id }
saved-supersedes = Заметка заменяет { $ids }.
saved-retracts = Заметка отменяет { $ids }.
saved-only-in-project = Это действует только в этом проекте. В остальных по-прежнему действует { $ids }; везде её заменит заметка с everywhere.
saved-scheduled = Она вступит в силу { $date }.
saved-masked = Перед сохранением скрыты учётные данные: { $kinds }.
saved-same-subject = Действующие заметки, возможно, на ту же тему:
saved-how-to-supersede = Свяжите заметки, только если новая отменяет одну из них: { $call }
saved-how-to-correct = Только если она отменяет эту часть длинной заметки: { $call }
saved-not-compared = После сохранения не удалось прочитать журнал, поэтому здесь могут отсутствовать заметки о том же и предупреждения. См. memory_status.
saved-closes-task = Тем самым закрыта задача:
saved-closes-nothing = Ни одна задача не закрыта. Если одна из этих выполнена целиком, сделайте вызов, указанный под ней:
saved-corrects-passages = Документ остаётся актуальным, а эта заметка показывается перед фрагментами:
saved-corrects-whole = Документ остаётся актуальным. Определённый фрагмент не найден, поэтому заметка показывается перед всеми, пока документ не изменится.
saved-hides-document = Тем самым скрыт весь документ { $source } (символов: { $chars }). Если неверна лишь часть, используйте corrects; вернуть его: lightrag-memory restore { $id }
saved-conflict = Она конфликтует с { $ids }: они заменяют одну и ту же заметку. Чтобы уладить это, пусть одна заменит остальные.
tracked-waiting = Документ { $name } ждёт индексации.
tracked-indexing = Документ { $name } индексируется.
tracked-processed = Документ { $name } проиндексирован.
tracked-failed = Документ { $name } не удалось проиндексировать.
tracked-failed-because = Документ { $name } не удалось проиндексировать: { $reason }
tracked-duplicate = Документ { $name } отклонён как дубликат.
tracked-more = Не показано документов: { $count }.
forgotten = Забыто, id: { $id }
forgotten-already = Уже забыто, id: { $id }

## Ответы LightRAG

answer-sources = Источники
answer-more-sources = не вошло источников: { $count }
answer-cut = конец ответа не вошёл
answer-superseded = могло устареть: среди источников есть заменённые заметки ({ $ids }); сверьтесь с memory_search
answer-unchecked = источники не проверены: локальный журнал не читается
answer-undelivered =
    { $count ->
        [one] { $count } заметка ещё не проиндексирована и не учтена; ищите через memory_search
        [few] { $count } заметки ещё не проиндексированы и не учтены; ищите через memory_search
       *[many] { $count } заметок ещё не проиндексировано и не учтено; ищите через memory_search
    }
answer-no-match = LightRAG не нашёл материала для ответа. Попробуйте memory_search; если и там пусто, так и скажите пользователю и не выдумывайте ответ.
answer-withheld = Ответ не показан: он опирается на забытые заметки, которые ещё есть в LightRAG ({ $ids }). Воспользуйтесь memory_search. Стёртая заметка скоро исчезнет, а заметка из корзины — когда её сотрёт пользователь.

## Чтение

read-unknown = такой заметки нет: { $name }
read-left-out = не вошло заметок с конца: { $count }; прочитайте их отдельно
read-more = всего символов: { $total }; продолжение — с offset { $next }
read-past-end = offset за концом текста; всего символов: { $total }
read-forgotten = Её текст стёрт.
read-not-held = Её текста нет на этой машине. При включённом зеркале его загрузит lightrag-memory sync.
read-gaps = На этой машине только часть текста: в зеркале есть пропуски.
read-quote-holds = Цитата подтверждена: заметка существует, актуальна и содержит эти слова.
read-quote-corrected = Цитата неактуальна: эти слова в заметке есть, но другая заметка исправляет этот фрагмент.
read-quote-file-changed = Цитата не подтверждена: эти слова в заметке есть, но после импорта её файл здесь изменён, перемещён или удалён. Сверьтесь с файлом.
read-first = Новее, прочитайте сначала: { $note }
read-newer = Более новая заметка, возможно, на ту же тему: { $note }
read-mark = Отметка ({ $facts }): { $said }
read-outline = Оглавление со значениями offset; одну часть можно прочитать через section:
read-outline-more = ещё заголовков: { $count }
read-section = Раздел: { $name }
read-section-within = входит в: { $name }
read-section-before = предыдущий: { $name }
read-section-after = следующий: { $name }
read-no-section = Раздела «{ $name }» в ней нет, поэтому она дана с начала.
read-quote-not-current = Цитата неактуальна: заметка существует и содержит эти слова, но она { $state }.
read-quote-not-found = Цитата не найдена: заметка существует ({ $state }), но этих слов в ней нет.
read-quote-cannot-tell = Цитата не проверена: заметка существует ({ $state }), но есть ли в ней эти слова, неизвестно.
read-quote-forgotten = Цитата не подтверждена: заметка забыта.
read-state = Состояние: { $state }
read-citation = Для ссылки: { $citation }
read-author = Автор: { $name }
read-project = Проект: { $name }
read-later = Более поздние версии: { $notes }
read-earlier = Более ранние версии: { $notes }
read-history-cut = История на этом не кончается: прочитайте самую дальнюю заметку.
read-evidence = Основания: { $notes }
read-namesakes = Другие заметки с этим источником: { $ids }
citation = { $source }, { $date } (память, id { $id })
citation-undated = { $source } (память, id { $id })

## Списки

list-current = память: актуальные заметки, сначала новые
list-open = память: открытые задачи, сначала новые
list-review = память: решения, у которых изменились основания или код, сначала новые
list-conflict = память: конфликтующие заметки, сначала новые
list-overlap = память: несвязанные пары заметок об одном и том же, сначала самые вероятные; в паре сначала новая, затем старая
list-undelivered = память: заметки, не доставленные в LightRAG, сначала новые
list-catalogue-behind = список документов LightRAG получен не весь: выполните lightrag-memory sync
list-empty = Таких нет.

## Состояние

status-no-server = Локальная память без сервера (LIGHTRAG_URL=off).
status-up = LightRAG { $version } по адресу { $url } работает.
status-up-no-version = LightRAG по адресу { $url } работает.
status-down = LightRAG по адресу { $url } не работает. { $cause }
status-counts = Доступ есть. Документы: обработано — { $processed }, индексируется — { $indexing }, в очереди — { $waiting }, с ошибкой — { $failed }.
status-pipeline-idle = Конвейер свободен.
status-pipeline-busy = Конвейер занят.
status-pipeline-busy-with = Конвейер занят ({ $words }).
status-pipeline-wedged = Похоже, конвейер завис и не принимает записи. Перезапустите LightRAG.
status-search = Пробный поиск занял { $time }.
status-search-failed = Пробный поиск не удался. { $cause }
status-search-silent = Пробный поиск не получил ответа за { $time }. Если конвейер свободен, проверьте модель эмбеддингов LightRAG.
status-slow = LightRAG работает медленно: поиск занимает около { $time } при сроке { $deadline }, и его результаты опаздывают. Увеличьте LIGHTRAG_SEARCH_DEADLINE.
status-journal =
    { $count ->
        [one] Журнал: { $count } заметка в { $path }
        [few] Журнал: { $count } заметки в { $path }
       *[many] Журнал: { $count } заметок в { $path }
    }
status-journal-failed = Журнал: { $path }. { $cause }
status-delivered = Очередь доставки пуста.
status-undelivered = Ещё не доставлено: { $backlog }.
status-mirror = Зеркало: сторонних документов целиком — { $whole } из { $documents }, { $size }.
status-mirror-partial = Частично — { $count }.
status-mirror-limit = Достигнут предел LIGHTRAG_MCP_MIRROR_LIMIT.
status-mirror-hidden = Документов, скрытых из-за того, что их имена забыты: { $count }. Чтобы увидеть такой документ, загрузите его под другим именем.
status-mirror-unlisted = Их может быть больше: список документов LightRAG получен не весь.
status-mirror-off = Зеркало выключено.
status-scope = Область доступа: { $scope }
status-read-only = Эта память доступна только для чтения.

## Синхронизация и перенос

synced-delivered = Доставлено и подтверждено: { $count }.
synced-restored = Снова поставлено в очередь: { $count }.
synced-mirror-stopped = Зеркало заполнено не до конца. { $cause }
moved =
    { $count ->
        [one] Из журнала { $name } перенесена { $count } заметка.
        [few] Из журнала { $name } перенесены { $count } заметки.
       *[many] Из журнала { $name } перенесено { $count } заметок.
    }
