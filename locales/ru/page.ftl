## The command

cli-ui = Открыть страницу, где память можно читать, править и проверять
cli-ui-port = Порт страницы на этой машине; по умолчанию любой свободный
cli-ui-no-open = Только напечатать адрес страницы
cli-ui-serving = По этому адресу любой на этой машине может читать и менять память. Чтобы остановить, нажмите Ctrl+C.
cli-ui-no-browser = Запустить браузер не удалось. Откройте адрес сами.
cli-demo-ui = Показать страницу на заметках-примерах

## Around every view

page-language = ru
page-skip = Перейти к содержимому
page-notes = Заметки
page-search = Поиск
page-review = Проверка
page-graph = Граф
page-activity = Активность
page-no-server = Только на этой машине
page-scope = Область: { $scope }
page-read-only = Только чтение
page-refused = Откройте адрес, который напечатала команда `lightrag-memory ui`. Он меняется при каждом запуске.
page-failed = Не получилось
page-not-found = По этому адресу ничего нет.
page-too-large = Форма больше { $limit } МиБ, поэтому ничего не изменено.
page-back = Назад
page-undo = Отменить
page-did-undo = Отменено.
page-did-discard = Сохранённый вами текст лежит в корзине.
page-range = { $first }–{ $last } из { $total }
page-previous = ← Предыдущие
page-next = Следующие →
page-more-filters = Другие фильтры
page-date-form = ГГГГ-ММ-ДД
page-no-such-project = Заметок проекта «{ $name }» нет.
page-nearest-project = Самое похожее название:
page-cut = … пропущено символов: { $count } …
page-cut-same = … одинаковых символов: { $count } …
page-pulse-local = Память работает на этой машине, без сервера.
page-pulse-asking = Проверяем LightRAG…
page-pulse-well = LightRAG отвечает, всё доставлено.
page-pulse-answers = LightRAG отвечает.
page-pulse-waiting = Ещё не доставлено, но сохранено на этой машине: { $backlog }.
page-details = Подробнее
page-stopped = Страница остановлена. Запустите её снова и откройте новый адрес.
page-cancel = Отмена
page-newer = ← Новее
page-older = Старше →

## What a note has

page-untitled = Заметка { $id }
page-kind = Вид
page-kind-fact = факт
page-kind-decision = решение
page-kind-task = задача
page-open = открыта
page-done = выполнена
page-pinned = закреплена
page-private = личная
page-in-trash = в корзине
page-corrected = исправлена частично
page-replaces = заменяет
page-replaced-by = вместо неё
page-corrects = исправляет часть
page-corrected-by = исправление:
page-conflicts-with = противоречит
page-newer-than = новее, чем
page-id = Идентификатор
page-date = Дата
page-source = Источник
page-author = Автор
page-project = Проект
page-commit = Записана на коммите
page-files = Файлы
page-delivery = Доставка
page-use = Использование за 30 дней
page-used =
    { $count ->
        [one] { $count } раз
        [few] { $count } раза
       *[many] { $count } раз
    }, последний — { $last }
page-not-used = Не записано
page-not-recording = Запись отключена
page-outline = Оглавление
page-as-typed = Текст в точности как он набран
page-evidence = Основана на
page-history = История
page-superseded-by = Эта заметка больше не действует. Вместо неё:
page-has-newer = Более новые заметки на эту тему или исправления:
page-in-doubt = Возможно, это уже неверно.

## Notes

page-notes-purpose = Что записали ваши агенты, начиная с нового.
page-add = Добавить заметку
page-tab-current = Действующие
page-tab-open = Открытые задачи
page-tab-superseded = Заменённые
page-tab-trashed = Корзина
page-tab-all = Все
page-words = Слова в тексте
page-any = любой
page-since = С
page-until = По
page-apply = Применить
page-clear = Сбросить
page-select-all = Выбрать все на странице
page-no-notes = Заметок пока нет
page-no-notes-advice = Агенты сохраняют заметки по ходу работы, когда их подключит `lightrag-memory setup`. Можно также добавить заметку здесь или загрузить файлы командой `lightrag-memory import`.
page-none-match = Таких заметок нет
page-none-match-advice = Попробуйте другую вкладку или уберите часть фильтров. Для поиска по теме есть раздел «Поиск».

## Changing notes

page-correct = Исправить
page-pin = Закрепить
page-unpin = Открепить
page-retract = Отозвать
page-trash = В корзину
page-restore = Восстановить
page-erase = Стереть…
page-erase-question =
    Стереть навсегда { $count ->
        [one] { $count } заметку
        [few] { $count } заметки
       *[many] { $count } заметок
    }?
page-erase-warning = Текст будет удалён здесь, на сервере и на всех других машинах, восстановить его нельзя.
page-versions = Другие версии
page-versions-meaning = В них может быть тот же текст. Они останутся, если не стереть и их
page-erase-with-versions = Стереть со всеми версиями
page-erase-without-versions = Стереть, оставив другие версии
page-erase-foreign = Этот документ поместил на сервер другой инструмент, и он тоже его лишится.
page-erase-for-good = Стереть навсегда
page-add-purpose = Пишите так, чтобы заметка была понятна сама по себе: что, почему, точные названия. Можно использовать Markdown.
page-correct-title = Исправление заметки
page-correct-purpose = Новый текст заменит прежний. Прежний останется в истории, и его можно будет восстановить.
page-retract-title = Отзыв заметки
page-retract-purpose = Агенты узнают, что заметка больше не верна, и почему. Её можно будет восстановить.
page-text = Текст
page-reason = Причина
page-keep-private = Личная: не покидает эту машину
page-keep-pinned = Закреплена: открывает каждую сводку
page-everywhere = Везде: действует во всех проектах
page-close-task = Задача выполнена
page-save = Сохранить
page-changed-meanwhile = Пока вы писали, заметку изменили, поэтому ничего ещё не сохранено. Выберите версию или объедините обе ниже.
page-withdrawn-meanwhile = Пока вы писали, заметку отозвали или удалили, поэтому ничего ещё не сохранено.
page-theirs = Сейчас в памяти
page-yours = Ваша версия
page-save-over = Заменить моей версией
page-retract-theirs = Отозвать эту версию
page-save-as-new = Сохранить как новую заметку
page-keep-theirs = Оставить как есть
page-did-save = Сохранено. Агенты уже могут найти эту заметку.
page-did-nothing = В памяти уже есть в точности это.
page-did-mark = Сохранено. Текст прежний.
page-did-mask = Замаскировано секретов: { $count }.
page-did-correct = Исправлено. Прежний текст остался в истории.
page-did-retract = Заметка отозвана. Агенты узнают, что она больше не верна.
page-did-pin = Закреплено. Теперь с неё начинается каждая сводка.
page-did-unpin = Откреплено.
page-did-trash = Перемещено в корзину заметок: { $count }. Оттуда их можно восстановить.
page-did-restore = Восстановлено заметок: { $count }.
page-did-erase = Стёрто заметок: { $count }.
page-did-replace = Заменено. Вторая заметка теперь среди заменённых.
page-did-settle = Решено пар: { $count }.
page-did-pass-over = Пропущено пар, в которых заметка уже заменена или к которым этот ответ не подходит: { $count }.
page-did-keep-both = Остаются обе, и эта пара больше не попадёт на проверку.
error-not-current = Заметку { $id } уже заменили или отозвали, поэтому ничего не изменено.
page-did-reaffirm = Подтверждено. Заметка больше не под вопросом.

## Search

page-search-purpose = Спросите так, как спросил бы агент, и посмотрите, что он получит.
page-question = Вопрос
page-as-of = На дату
page-working-in = Из какого проекта спрашивают
page-find = Найти
page-search-start = Что знает память?
page-search-advice = Задайте вопрос или введите название либо путь. Укажите дату, чтобы увидеть, что было верно тогда. Клавиша / открывает поиск из любого раздела.
page-found =
    { $count ->
        [one] { $count } заметка
        [few] { $count } заметки
       *[many] { $count } заметок
    }
page-found-weak = Слабое совпадение: { page-found }
page-nothing-found = Ничего не подошло
page-reply = Точный ответ агенту · символов: { $count } · { $milliseconds } мс
page-graph-lines = Строк графа в ответе ниже: { $count }.
page-left-out-notes = Заметок периода, не поместившихся в ответ: { $count }.
page-left-out-passages = Отрывков, не поместившихся в ответ: { $count }.
page-why = Почему:
page-why-words = слова
page-why-meaning = смысл
page-why-server = LightRAG
page-why-file = названный файл
page-why-period = названный период
page-why-newer = более новая заметка на ту же тему

## Review

page-review-purpose = Что, возможно, уже неверно. Пока вы не решите, агенты видят предупреждение.
page-review-count = На проверке: { $count }
page-review-keys = `1` `2` `3` решение · `S` пропустить · `J` `K` вниз, вверх · `X` выбрать · `A` выбрать все · `U` отменить
page-files-unchecked = Файлы проекта { $project } отсюда не видны, поэтому не проверены его решения, где названы файлы: { $count }. Чтобы проверить их, запустите `lightrag-memory ui` в этом репозитории.
page-position = { $at } из { $total }
page-select-case = Выбрать пару { $at }
page-pass = Пропустить
page-conflict = Противоречие
page-conflict-meaning = Две заметки заменяют одну и ту же
page-overlap = Пересечение
page-overlap-meaning = Две заметки на одну тему, ничем не связанные
page-doubt = Решение под вопросом
page-doubt-meaning = Изменились его основания или файлы
page-both-replace = Обе заменяют эту заметку
page-older-is-private = Старая заметка личная, а новая общая. Ваше решение останется на этой машине, и коллеги по-прежнему увидят общую.
page-newer-is-private = Новая заметка личная, а старая общая. Ваше решение останется на этой машине, и коллеги по-прежнему увидят общую.
page-nothing-to-review = Проверять нечего
page-nothing-to-review-advice = Сюда попадают заметки, которые пересекаются или противоречат друг другу, и те, у которых изменились основания или файлы.
page-older-note = Старая
page-older-part = Часть старого документа
page-newer-corrects = Новая исправляет эту часть
page-did-correct-part = Документ остаётся, а перед этой частью агенты увидят исправление.
page-newer-note = Новая
page-doubted-note = Решение
page-what-changed = Что изменилось
page-newer-replaces = Новая заменяет старую
page-older-replaces = Старая заменяет новую
page-both-true = Верны обе
page-still-holds = Остаётся в силе

## Graph

page-graph-purpose = Сущности, которые LightRAG нашёл в заметках, и связи между ними.
page-entity = Сущность
page-two-hops = И соседи соседей
page-show = Показать
page-best-connected = Больше всего связей
page-which-entity = Может быть, одна из этих?
page-mentions = Заметки с упоминанием и те, что их заменили
page-more-entities =
    { $bound ->
        [least] Других сущностей, которые можно найти по названию: не меньше { $count }.
       *[exact] Других сущностей, которые можно найти по названию: { $count }.
    }
page-more-relations =
    { $bound ->
        [least] Более слабых связей, которые не нарисованы: не меньше { $count }.
       *[exact] Более слабых связей, которые не нарисованы: { $count }.
    }
page-more-mentions =
    { $bound ->
        [least] Других таких заметок: не меньше { $count }.
       *[exact] Других таких заметок: { $count }.
    }
page-more-notes = ещё заметок: { $count }
page-no-entity = Такой сущности нет
page-no-entity-advice = Попробуйте название покороче. Сущности новой заметки появятся, когда LightRAG её проиндексирует.
page-graph-empty = Граф пуст
page-graph-empty-advice = Сущности появятся здесь, когда LightRAG проиндексирует заметки.
page-graph-empty-though-indexed = LightRAG проиндексировал заметки, но сущностей в нём нет. Либо его модель их не нашла, либо хранилище графа недоступно или очищено.
page-graph-missed = LightRAG не ответил
page-graph-needs-server = Для графа нужен сервер LightRAG
page-graph-needs-server-advice = LightRAG читает каждую заметку и связывает упомянутых в ней людей, сервисы и идеи. У этой памяти нет сервера, и всё остальное работает без него. Чтобы получить граф, задайте LIGHTRAG_URL и выполните `lightrag-memory move --from off`.

## Activity and health

page-activity-title = Активность и состояние
page-activity-purpose = О чём агенты спрашивали на этой машине за последние 30 дней и что получили.
page-activity-scoped = В журнале действий есть все проекты, поэтому при заданной области он не показывается.
page-no-activity = Активность не записана
page-no-activity-advice = Здесь появляется каждый поиск и каждый случай, когда хук что-то даёт агенту.
page-recording-off = Запись отключена, поэтому новое здесь не появляется. Чтобы включить её, задайте `LIGHTRAG_MCP_ACTIVITY=on`.
page-latest-calls = Последних вызовов
page-found-nothing = Без результата
page-median = Медиана времени
page-p95 = 95% не дольше
page-milliseconds = { $count } мс
page-latency = Время ответа
page-slowest = максимум: { $time }
page-tab-asked = Все запросы
page-no-such-calls = Таких вызовов нет.
page-unused = Не используются
page-unused-meaning = Старше недели и не выдавались агентам
page-health = Состояние
page-checking = Идёт проверка…
page-grade-ok = норма
page-grade-warning = внимание
page-grade-failure = сбой

## The demo's notes

sample-checklist =
    ## Выпуск магазина

    1. Заморозить `main` и прогнать **все** тесты.
    2. Сначала применить миграции на стенде.
    3. Поставить тег релиза и 15 минут следить за ошибками.

    Для отката:

    ```sh
    deploy rollback --to previous
    ```
sample-retries = Неудавшийся платёж повторяем три раза с паузой в час: большинство отказов проходит в течение дня.
sample-retries-5 = Неудавшийся платёж повторяем пять раз с растущими паузами: большинство отказов проходит в течение дня.
sample-timeout = Тайм-аут запросов к API доставки — 30 секунд.
sample-timeout-60 = Тайм-аут запросов к API доставки — 60 секунд, потому что этикетки печатаются медленно.
sample-timeout-20 = Тайм-аут запросов к API доставки — 20 секунд, чтобы оформление заказа не зависало.
sample-staging = Стенд восстанавливается из обезличенного снимка каждую ночь.
sample-staging-weekly = Стенд восстанавливается из обезличенного снимка каждый понедельник.
sample-money = Денежные суммы храним в целых копейках, а не в дробях: из-за округления месячный отчёт однажды разошёлся на 4 копейки.
sample-flaky = `checkout_total` падает около полуночи по UTC, потому что читает настоящие часы. В этом тесте время нужно замораживать.
sample-database = Счета хранятся в базе данных PostgreSQL — ради защиты на уровне строк.
sample-webhooks = До следующего аудита включить проверку подписей у вебхуков возврата.
sample-index = Добавить индекс по `orders.created_at`: недельный отчёт читает всю таблицу и занимает 40 с.
sample-errors = Обработчики возвращают типизированные ошибки и не паникуют. Покупатель видит номер запроса, а подробности идут в лог.
sample-ask-retries = Сколько раз повторяем неудавшийся платёж?
sample-ask-release = Как откатить релиз?
sample-ask-unknown = Кто отвечает за кластер Kubernetes?
sample-ask-timeout = тайм-аут API доставки
sample-ask-money = Можно ли хранить денежные суммы в дробях?
