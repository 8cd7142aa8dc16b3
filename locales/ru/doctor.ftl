doctor-about = Проверить настройки, LightRAG, журнал и каждый клиент
doctor-flag-write = Также сохранить, найти и удалить пробную заметку.
doctor-flag-timeout = Сколько ждать индексации пробной заметки, а затем её удаления (по умолчанию { $seconds } с).

doctor-heading-settings = Настройки
doctor-heading-checks = Проверки
doctor-origin-flag = флаг
doctor-origin-environment = окружение
doctor-origin-file = файл настроек
doctor-origin-default = по умолчанию
doctor-grade-ok = норма
doctor-grade-warning = внимание
doctor-grade-failure = СБОЙ
doctor-summary =
    { $count ->
        [0] Сбоев нет.
        [one] Не пройдена { $count } проверка.
        [few] Не пройдены { $count } проверки.
       *[many] Не пройдено { $count } проверок.
    }
doctor-settings-valid = В настройках нет ошибок.

## LightRAG и журнал

doctor-version = Версия LightRAG: { $version }.
doctor-version-old = Версия LightRAG — { $version }, а самая ранняя из проверенных — { $oldest }. Обновите LightRAG.
doctor-version-unknown = LightRAG не сообщает свою версию. Убедитесь, что она не ниже { $oldest }.
doctor-pipeline-unknown = Не удалось узнать состояние конвейера. Посмотрите лог LightRAG.
doctor-pipeline-stalled = Конвейер простаивает, хотя есть необработанные документы: { $count }. Если это не пройдёт, перезапустите их обработку в веб-интерфейсе LightRAG.
doctor-failed-documents = Документов с ошибкой индексации: { $count }. Проверьте LLM и модель эмбеддингов LightRAG, затем выполните `lightrag-memory sync`.
doctor-backlog = Ещё не доставлено: { $backlog }. Выполните `lightrag-memory sync` или оставьте это запущенному клиенту.
doctor-backlog-failing = Не доставлено: { $backlog }. Проверьте лог LightRAG и его LLM, затем выполните `lightrag-memory sync`.
doctor-secrets = В этих заметках секреты лежат открытым текстом: { $ids }. Смените секреты. Затем сохраните текст каждой заметки заново или снова импортируйте её файл, а старую заметку сотрите: `lightrag-memory forget ID`.
doctor-secrets-unchecked = Не удалось проверить, нет ли в заметках секретов. { $cause }
doctor-mirror-behind = Чтобы заполнить зеркало, выполните `lightrag-memory sync`.
doctor-mirror-full = Поднимите предел, иначе остальное можно будет найти только через LightRAG.

## Пробная заметка

doctor-probing = Сохранение, поиск и удаление пробной заметки…
doctor-probe-skipped = Пробная заметка не сохранялась: LightRAG не прошёл одну из проверок выше.
doctor-probe-found = Пробная заметка сохранена и найдена.
doctor-probe-not-found = Пробная заметка сохранена, но поиск её не нашёл. Проверьте модель эмбеддингов LightRAG.
doctor-probe-not-indexed = Пробная заметка не проиндексирована за отведённое время: { $stage }. Проверьте LLM в LightRAG или увеличьте --timeout.
doctor-probe-interrupted = Проверка записи прервана.
doctor-probe-failed = Проверка записи не удалась. { $cause }
doctor-probe-deleted = Пробная заметка удалена.
doctor-probe-pending = Пробная заметка { $id } стёрта здесь, но ещё не на сервере: { $stage }. Удаление завершит `lightrag-memory sync` или запущенный клиент.
doctor-probe-left = Пробную заметку удалить не удалось; выполните `lightrag-memory forget { $id }`. { $cause }

## Клиенты

doctor-no-clients = Этот сервер не запускает ни один клиент. Выполните `lightrag-memory setup`.
doctor-client-works =
    { $count ->
        [one] сервер запускается и предлагает { $count } инструмент.
        [few] сервер запускается и предлагает { $count } инструмента.
       *[many] сервер запускается и предлагает { $count } инструментов.
    }
doctor-client-disabled = запись отключена. Уберите из неё ключ `enabled`.
doctor-client-not-trusted = запись не проверялась: она делает что-то иное, чем запуск установленного у вас lightrag-memory как сервера. Прочтите её, прежде чем доверять этому репозиторию.
doctor-client-program-missing = программа { $detail } не найдена. Выполните `{ $setup }`.
doctor-client-bad-settings = сервер будет отклонять все вызовы. { $detail }
doctor-client-own-memory = собственные настройки записи ведут к другой памяти, с журналом { $detail }. Если так не задумано, уберите их из её `args` и `env`.
doctor-client-other-memory = клиент будет работать с другой памятью, с журналом { $detail }, потому что не получает флаги и переменные этой команды. Выполните с ними `{ $setup }`.
doctor-client-no-credentials = клиент останется без учётных данных, потому что не получает флаги и переменные этой команды. Выполните с ними `{ $setup }`.
doctor-client-timeout = клиент ждёт инструмент { $set }, а memory_answer может занять { $needed }. Выполните `{ $setup }`.
doctor-client-not-started = сервер не запускается: { $detail }. Выполните `{ $setup }`.
doctor-client-no-handshake = сервер не ответил на приветствие. Проверьте `args` в записи или удалите её и выполните `{ $setup }`.
doctor-client-said = { doctor-client-no-handshake } Его сообщение: { $detail }
