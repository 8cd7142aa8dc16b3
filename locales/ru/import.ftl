## Команды

import-about = Импортировать файлы Markdown, текст, PDF и Office, папки с ними или JSONL
import-help-paths = Файлы и папки; «-» читает JSONL со стандартного ввода.
import-help-dry-run = Показать, что будет импортировано, и ничего не записывать.
import-help-date-order = Как читать даты вроде 01/02/2024.
import-help-ignore-bad-dates = Считать, что даты нет, если её не удаётся прочитать.
import-help-encoding = Кодировка файлов, которые не в UTF-8 и не имеют метки порядка байтов, например windows-1251.
import-help-project = Проект заметок вместо проекта их репозитория.
import-help-from = Импортировать собственные файлы памяти этого клиента как личные заметки, каждый в свой проект.
import-help-exclude = Пропустить то, что подходит под шаблон, как в .gitignore. Можно повторять.
import-help-private = Оставить эти заметки на этой машине.
import-help-shared = Сделать файлы общими в том виде, в каком они на диске: даже память клиента, прежде личные файлы и незакоммиченные файлы отслеживаемой папки.
import-help-prune = Отозвать заметки удалённых и опустевших файлов.
import-help-follow = Импортировать эти пути заново при каждом изменении. Без пути показывает отслеживаемые.
import-help-unfollow = Больше не отслеживать эти пути. Их заметки остаются.
import-bad-pattern = Не удалось прочитать шаблон --exclude: { $cause }.
import-cannot-follow-stdin = Стандартный ввод отслеживать нельзя.
import-not-followed = { $path } не отслеживается. Список покажет `lightrag-memory import --follow`.
import-now-followed = Запущенный MCP-сервер и `lightrag-memory sync` будут обновлять эти заметки.
import-followed = Отслеживаемых путей: { $count }.
import-no-such-encoding = Кодировки «{ $value }» нет. Попробуйте windows-1251, windows-1252, koi8-r или ibm866.
import-bad-project = В названии проекта должна быть буква или цифра.
export-about = Выгрузить все заметки в JSONL или в папку с файлами Markdown
export-help-path = Файл для JSONL (если не указан — стандартный вывод) или папка для Markdown.
export-help-format = jsonl импортируется обратно без потерь; markdown — для чтения.
export-help-force = Заменить файл JSONL, если он уже есть.
export-help-private = Включить личные заметки.

## Импорт

import-reading = Чтение
import-writing = Импорт
import-forecast = Языковой модели LightRAG предстоит проиндексировать { $count ->
        [one] { $count } документ
        [few] { $count } документа
       *[many] { $count } документов
    }.
import-forecast-offline = В журнал { $count ->
        [one] попадёт { $count } заметка
        [few] попадут { $count } заметки
       *[many] попадёт { $count } заметок
    }. LightRAG не подключён, поэтому языковая модель не вызывается.
import-behind = Не удалось получить полный список документов LightRAG, поэтому здесь может быть неизвестно, что импортировали или забыли на других машинах.
import-action-new = новая заметка
import-action-changed = новая версия
import-action-renamed = переименован
import-action-pruned = отозван
import-action-tombstone = заметка { $id } будет забыта
import-totals = Новых: { $new }. Изменённых: { $changed }. Без изменений: { $unchanged }. С ошибками: { $failed }.
import-unnamed-failures = Ошибок, не названных выше: { $count }.
import-file-gone = { $file }: после импорта файл удалён или опустел.
import-renamed = Переименовано или перемещено: { $count }.
import-pruned = Отозвано, потому что файлов больше нет: { $count }.
import-gone = Заметок, чьих файлов больше нет: { $count }. Чтобы отозвать их, добавьте --prune.
import-pruned-text = Этот файл удалён или опустел.
import-excluded = Пропущено из-за --exclude: { $count }.
import-private = Личных заметок, которые остаются на этой машине: { $count }.
import-drafts = Остаются на этой машине, пока не попадут в основную ветку (в origin, если она там есть): { $count }.
import-uncommitted = Не импортируются, пока не попадут в основную ветку (в origin, если она там есть): { $count }.
import-no-default-branch = Не стали общими, потому что основная ветка не найдена (origin/HEAD, main, master, trunk или develop): { $count }. Укажите её командой `git remote set-head origin ВЕТКА` или импортируйте с --shared.
import-need-server = Пропущено файлов PDF, DOCX, PPTX и XLSX: { $count }. Их читает только сервер LightRAG, поэтому для них нужен LIGHTRAG_URL и они не могут быть личными.
import-already-shared = Не стали личными, потому что тот же текст уже импортирован как общий: { $count }. Убрать заметку с сервера можно командой `lightrag-memory forget`.
import-projects = { $count ->
        [1] Проект
       *[other] Проекты
    }: { $names }.
import-no-project = (нет)
import-tombstones = Заметок, отмеченных в этих файлах как забытые: { $count }.
import-superseded = Пропущено, потому что в памяти есть более поздняя версия: { $count }.
import-forgotten = Пропущено забытых заметок: { $count }.
import-empty = Пропущено пустых файлов: { $count }.
import-passed-over = Пропущено ссылок, выгрузок и файлов других типов: { $count }.
import-masked = Скрыто секретов: { $count }.
import-dry-run = Это был пробный запуск: ничего не импортировано.
import-now-sync = Заметки уже доступны для поиска. Чтобы сразу отправить их в LightRAG, выполните `lightrag-memory sync`; иначе это сделает запущенный MCP-сервер.
import-stopped = Импорт прерван. Сохранённое останется, а повторный запуск доделает остальное.

## Почему файл или строка не импортированы; выводится после имени и двоеточия

import-not-found = такого файла или папки нет.
import-unreadable = не удаётся прочитать: { $cause }.
import-not-a-file = это не файл и не папка. Чтобы импортировать JSONL из канала, укажите «-» вместо пути.
import-no-documents = в ней нет документов, кроме скрытых и игнорируемых. Текстовый файл любого типа можно указать отдельно.
import-no-memories = у этого клиента там нет файлов памяти.
import-too-large = размер превышает предел в { $limit } МиБ. Разделите текст на части.
import-binary = это не текст: в нём есть NUL или другие управляющие символы. Если это UTF-16 без метки порядка байтов, добавьте --encoding utf-16le.
import-needs-server = PDF, DOCX, PPTX и XLSX читает только сервер LightRAG, поэтому для файла нужен LIGHTRAG_URL и он не может быть личным. Чтобы оставить его на этой машине, сохраните его как текст.
import-not-indexed = LightRAG не смог его проиндексировать и сообщает: { $cause }
import-server-busy = LightRAG занят, повторите импорт позже. Он сообщает: { $cause }
import-same-text = тот же текст уже есть в LightRAG под именем { $name }. Выполните `lightrag-memory sync` с включённым зеркалом и повторите импорт.
import-changed-meanwhile = он изменился во время импорта. Повторите импорт.
import-wrong-encoding = файл не в кодировке { $encoding }. Укажите его кодировку, например --encoding windows-1251, или пересохраните его в UTF-8.
import-ambiguous-date = дату «{ $value }» можно прочитать по-разному. Добавьте --date-order dmy, mdy или ymd.
import-bad-date = «{ $value }» не удаётся прочитать как дату. Запишите её в виде 2024-03-14 или добавьте --ignore-bad-dates.
import-bad-front-matter = это выгруженная заметка, но YAML в её заголовке повреждён.
import-too-much-yaml = его заголовок похож на выгруженную заметку, но использует псевдоним YAML, превышает { $kibibytes } КиБ или открывает больше { $brackets } скобок.
import-too-many-values = в строке слишком много значений JSON (предел — { $values }) или уровней вложенности (предел — { $depth }).
import-not-json = строка не является объектом JSON; см. байт { $column }.
import-blank = текст пуст.
import-not-json-lines = это не JSONL, где на каждой строке по одному объекту JSON. Массив можно преобразовать командой `jq -c '.[]'`.
import-newer-format = это формат выгрузки версии { $version }. Чтобы прочитать его, обновите lightrag-memory.
import-missing-field = нет поля «{ $field }».
import-bad-field = у поля «{ $field }» недопустимое значение.
import-name-disagrees = поле «name» не согласуется с id, источником, датой, проектом или связями. Если вы изменили их намеренно, удалите это поле.
import-made-private = заметка общая, и правкой её у команды не забрать. Сотрите её и сохраните заново как личную.
import-changes-rule = он изменил бы закреплённую заметку, а положить его в репозиторий мог кто угодно. Если вы ему доверяете, укажите сам файл.
import-no-git = git не сообщил, что закоммичено, поэтому ничего не стало общим: { $cause }.
import-bad-recipe = не удаётся прочитать параметры импорта. Импортируйте этот путь заново с --follow.
import-text-differs = под этим id в памяти хранится другой текст, а заметки не переписываются. Сохраните новый текст как заметку, которая заменяет прежнюю.

## Выгрузка

export-total = { $count ->
        [one] Выгружена { $count } заметка
        [few] Выгружены { $count } заметки
       *[many] Выгружено { $count } заметок
    }.
export-foreign = Не выгружено документов, добавленных в LightRAG другими программами: { $count }.
export-private = Пропущено личных заметок: { $count }. Для резервной копии добавьте --private.
export-without-text = Не выгружено заметок, полного текста которых нет на этой машине: { $count }. Выполните `lightrag-memory sync` с включённым зеркалом.
export-without-successor = Не выгружено заметок, замена которых не попала в выгрузку: { $count }.
export-behind = Список документов LightRAG здесь ещё не получен, поэтому заметок с других машин может не хватать. Сначала выполните `lightrag-memory sync`.
export-in-the-way = Файл { $path } уже есть, и содержимое у него другое; он оставлен как был.
export-exists = Файл { $path } уже есть. Выберите другое имя или добавьте --force, чтобы заменить его.
export-unwritable = Не удаётся записать в { $path }: { $cause }.
export-needs-folder = Укажите папку для файлов Markdown.
