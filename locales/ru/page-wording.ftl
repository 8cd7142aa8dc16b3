## What the page says in place of the message with the same id, which is worded for an agent.

search-no-match-to-owner = Агент узнает, что в памяти об этом ничего нет.
search-no-match-by-words-to-owner = Агент узнает, что заметок с этими словами нет и стоит попробовать другие.
search-nothing-fits-to-owner = Агент узнает, что ничего явно не подходит, и увидит только ближайшие заметки.
search-filtered-to-owner = Агент узнает, что в пределах этого фильтра ничего не найдено.
search-incomplete-journal-to-owner = Поиск был неполным, поэтому пустой результат ничего не доказывает: локальный журнал не удалось прочитать.
search-incomplete-late-to-owner = Поиск был неполным, поэтому пустой результат ничего не доказывает: локальный индекс не успел. Попробуйте ещё раз.
search-incomplete-mirror-to-owner = Поиск был неполным, поэтому пустой результат ничего не доказывает: на этой машине есть только часть документов LightRAG.
caveat-fell-back-to-owner = граф LightRAG не использован: { $cause }
miss-with-cure-to-owner = LightRAG не справился: { $cause }. Попробуйте чуть позже.
notice-stuck-to-owner = Часть изменений ещё не дошла до LightRAG. Они сохранены на этой машине.
server-failed-to-owner = LightRAG не работает: { $cause }.
read-gaps-to-owner = На этой машине есть только часть этого текста из LightRAG. Показано не всё.
read-history-cut-to-owner = История на этом не кончается. Чтобы увидеть больше, откройте самую дальнюю версию.
forgotten-versions-to-owner = Их другие версии остались, и в них может быть тот же текст: { $ids }.
forgotten-versions-of-to-owner = Её другие версии остались, и в них может быть тот же текст: { $ids }.
error-unknown-note-to-owner = Заметки «{ $name }» нет. Возможно, её стёрли.
error-no-server-to-owner = Для этого нужен сервер LightRAG, а у этой памяти его нет.
error-blank-to-owner =
    { $argument ->
        [text] Текст пуст, поэтому ничего не сохранено.
       *[other] Ничего не выбрано, поэтому ничего не сделано.
    }
error-too-long-to-owner = Введённое слишком длинно. Предел в символах: { $limit }.
argument-bad-to-owner =
    «{ $value }» не подходит для поля «{ $name ->
        [as_of] { page-as-of }
        [since] { page-since }
        [until] { page-until }
        [project] { page-project }
        [kind] { page-kind }
       *[other] { $name }
    }».
error-backward-period-to-owner = Первый день позже последнего, поэтому ни одна заметка не подойдёт.
