## Справка

setup-about = Подключить память к Claude Code, Codex, Copilot CLI или Hermes
setup-flag-client = claude, codex, copilot или hermes; по умолчанию все установленные.
setup-flag-project = Подключить для этого репозитория, а не для пользователя.
setup-flag-yes = Добавить инструкции и хук без вопросов.
setup-flag-prompt-hook = Также вспоминать подходящие заметки при каждом запросе.
setup-flag-no-hook = Не трогать хуки.
setup-flag-no-instructions = Не трогать CLAUDE.md и AGENTS.md.
setup-flag-dry-run = Показать, что изменится, ничего не меняя.
setup-flag-remove = Убрать всё, что добавила команда setup; заметки и настройки останутся.
setup-flag-print = Вывести то, что нужно добавить вручную; без имени клиента — запись для любого другого.

## Строки для CLAUDE.md и AGENTS.md

setup-instructions =
    ## Долговременная память

    - Прежде чем отвечать или действовать, вызовите `memory_search`, если тема могла встречаться раньше.
    - Приняв решение, что-то выяснив или отложив задачу, вызовите `memory_save`: одна заметка, понятная сама по себе, с причиной.
    - Если что-то изменилось, сохраните новую заметку и укажите id старой в `supersedes`.
    - Если поиск ничего не дал, так и скажите. Ничего не выдумывайте.

## Вопросы

setup-ask-instructions = Добавить в { $files } указание агенту сначала искать в памяти, а после решения сохранять заметку? [Д/н]
setup-ask-hook = Добавить в { $files } хук, который в начале каждого разговора даёт агенту сводку из памяти? [Д/н]

## Что сделано

setup-stored =
    { $when ->
        [planned] В { $file } будут сохранены настройки: { $keys }.
       *[done] В { $file } сохранены настройки: { $keys }.
    }
setup-written =
    { $when ->
        [planned]
            { $part ->
                [instructions] { $client }: инструкции будут добавлены в { $file }.
                [hooks] { $client }: хук будет записан в { $file }.
               *[server] { $client }: сервер будет записан в { $file }.
            }
       *[done]
            { $part ->
                [instructions] { $client }: инструкции добавлены в { $file }.
                [hooks] { $client }: хук записан в { $file }.
               *[server] { $client }: сервер записан в { $file }.
            }
    }
setup-removed =
    { $when ->
        [planned]
            { $part ->
                [instructions] { $client }: инструкции будут удалены из { $file }.
                [hooks] { $client }: хук будет удалён из { $file }.
               *[server] { $client }: сервер будет удалён из { $file }.
            }
       *[done]
            { $part ->
                [instructions] { $client }: инструкции удалены из { $file }.
                [hooks] { $client }: хук удалён из { $file }.
               *[server] { $client }: сервер удалён из { $file }.
            }
    }
setup-unchanged =
    { $part ->
        [instructions] { $client }: инструкции уже есть в { $file }.
        [hooks] { $client }: хук уже есть в { $file }.
       *[server] { $client }: сервер уже есть в { $file }.
    }
setup-backup = Резервная копия: { $file }
setup-snippet = { $client }: добавьте это в { $file }
setup-done = Перезапустите клиенты и проверьте всё командой `lightrag-memory doctor`.
setup-dry-run = Это был пробный запуск: ничего не изменилось.
setup-nothing-to-do = Менять ничего не пришлось.
setup-notes-stay = Заметки и настройки остались на месте.
setup-incomplete = Удалось сделать не всё.

## Что стоит знать

setup-dropped = Эти настройки относятся к прежнему адресу и не сохраняются: { $keys }.
setup-offers-skipped = Без терминала спросить нельзя, поэтому инструкции и хук не добавлены. Чтобы добавить их, укажите --yes.
setup-no-clients = Не найдены ни Claude Code, ни Codex, ни Copilot CLI, ни Hermes. Назовите клиент или получите запись для другого командой `lightrag-memory setup --print`.
setup-no-projects = У { $client } нет списка серверов для репозитория. Выполните `lightrag-memory setup { $name }` без --project.
setup-private-path = В файлах репозитория указан путь на этой машине: к программе, если её нет в PATH, или из --config. В таком виде их не стоит коммитить.
setup-other-server = Ничего не изменено: адрес в { $file } общий для всех ваших клиентов и репозиториев. Чтобы дать этому репозиторию другой сервер, добавьте --config с новым файлом. Чтобы сменить адрес везде, уберите --project.
setup-trust-project = { $client } запустит сервер из репозитория только после того, как вы подтвердите там доверие к нему.
setup-codex-reviews-hooks = Codex запустит новый хук только после вашего одобрения: введите там /hooks.
setup-print-stores-nothing = Адрес, ключ и другие общие настройки во фрагмент не попадают, а --print их не сохраняет. Чтобы сохранить их, повторите команду без --print.

## Почему файл не тронут

setup-lost = Не удалось определить домашнюю папку, рабочую папку или путь к самой программе: { $cause }
setup-unreadable = Не удалось прочитать { $file }: { $cause }. Проверьте права доступа.
setup-unwritable = Не удалось записать { $file }: { $cause }. Проверьте права доступа и свободное место.
setup-read-only = Файл { $file } доступен только для чтения и не изменён. Разрешите запись или поправьте его вручную с помощью `lightrag-memory setup КЛИЕНТ --print`.
setup-too-large = Файл { $file } больше { $limit } МиБ и не изменён. Поправьте его вручную с помощью `lightrag-memory setup КЛИЕНТ --print`.
setup-not-utf8 = Файл { $file } записан не в UTF-8 и не изменён. Сохраните его в UTF-8.
setup-syntax = В файле { $file } синтаксическая ошибка: строка { $line }, столбец { $column }. Файл не изменён; исправьте её.
setup-layout = Файл { $file } устроен необычно и не изменён. Поправьте его вручную с помощью `lightrag-memory setup КЛИЕНТ --print`.
setup-name-taken = В файле { $file } запись lightrag-memory запускает что-то другое, поэтому он не изменён. Переименуйте или удалите эту запись.
setup-changed-meanwhile = Файл { $file } в это же время изменила другая программа. Повторите команду.
setup-command-failed = Собственная команда клиента не изменила { $file }: { $cause }

## Что doctor говорит об инструкциях

doctor-client-hides-rules = в этом файле только строки памяти, а клиент читает его вместо { $detail }. Чтобы перенести их, выполните `{ $setup } --yes`.
doctor-client-instructions-skipped = клиент читает вместо этого файла другой и не видит строк памяти. Выполните `{ $setup } --yes`.
doctor-instructions-cut = Текст LIGHTRAG_MCP_INSTRUCTIONS длиннее, чем принимают клиенты, поэтому его конец обрезается. Лишних символов: { $count }.
