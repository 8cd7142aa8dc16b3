## Возврат и правка

restore-about = Вернуть заметку из корзины или отменить её замену
restore-keep-both = Заодно отметить, что она и заменявшая её заметка обе верны.
edit-about = Открыть заметку в $EDITOR и сохранить результат как её новую версию
edit-failed = Ничего не сохранено: сбой редактора ({ $editor }): { $cause }. Редактор задаёт переменная EDITOR.
edit-not-text = Ничего не сохранено: редактор оставил файл, в котором не текст в UTF-8.
edit-kept = Ваш текст сохранён в { $path }
error-text-not-held = На этой машине нет полного текста заметки { $id }. Если он не стёрт, его загрузит lightrag-memory sync.

## Корзина и удаление многих заметок

label-trashed = в корзине
read-trashed = Заметка в корзине. Прочитать, вернуть или стереть её может только владелец.
trashed = Убрано в корзину, id: { $id }
trashed-already = Уже в корзине, id: { $id }
trashed-not-erased = Она скрыта из всех ответов. Её текст сохранён, а не стёрт. Скажите пользователю: `lightrag-memory forget { $id }` сотрёт её, а `lightrag-memory restore { $id }` вернёт.
trashed-still-superseded = Заметка, которую она заменила, остаётся скрытой. Если та снова верна: lightrag-memory restore { $id }
error-forget-is-off = Владелец не разрешает агентам забывать. Пользователь может выполнить: lightrag-memory forget ID
forget-ids = Id заметок. Без них заметки выбирают фильтры, как в list.
forget-yes = Не спрашивать.
forget-versions = Стереть также прежние и последующие версии этих заметок.
forget-overlap = Ничего не стёрто: пропали бы обе заметки каждой пары. Возьмите id из `list --state overlap`.
forget-blank-filter = Ничего не стёрто: один из фильтров пуст.
forget-ask = Будет стёрто навсегда заметок: { $count }. Стереть? [y/N]
forget-declined = Ничего не стёрто. Чтобы стереть без вопроса, добавьте --yes.
erased = Стёрто заметок: { $count }.
erased-pending = Из LightRAG их удалит работающий клиент или команда: lightrag-memory sync
forgotten-versions-of = Другие её версии остаются и могут содержать тот же текст: { $ids }. Чтобы стереть их: lightrag-memory forget { $id } --versions
forgotten-versions = Другие их версии остаются и могут содержать тот же текст: { $ids }. forget --versions стирает и их.
forgotten-copies = Тот же текст остаётся в: { $ids }.
forgotten-once-linked = Эти заметки были с ней связаны и могут содержать часть её текста: { $ids }.

## Люди и личные заметки

label-private = личная
saved-private = Заметка личная: она остаётся на этой машине и не попадает к коллегам.
read-user = Человек: { $name }
read-forgotten-by = Кто стёр: { $name }
tool-save-private = Оставить на этой машине, не отдавая серверу и коллегам: для личных предпочтений пользователя.
error-private-changes-shared = Здесь личная заметка не может заменить или исправить общую заметку { $id }. Сохраните её без этой ссылки.

## Списки

list-superseded = память: заменённые и отозванные заметки, сначала новые
list-trashed = память: заметки в корзине, сначала новые
list-all = память: все заметки, сначала новые
list-next = есть ещё; продолжите с offset { $offset }
list-help-author = Только заметки этого агента или человека.
list-help-source = Только заметки с этим источником; * означает любой текст.
list-help-until = Только заметки до конца этой даты.
list-help-offset = Сколько пропустить, для следующей страницы.

## Журнал обращений

activity-about = Показать, что искали агенты и что они получили
activity-note = Только ответы, в которых была эта заметка.
activity-empty = Только поиски, не нашедшие ничего подходящего.
activity-limit = Сколько показать, начиная с новых: по умолчанию 50.
activity-took = { $milliseconds } мс
activity-gave = выданы: { $ids }
activity-gave-nothing = заметок не выдано
activity-nothing-fitted = ничего не подошло; ближе всего { $ids }
activity-search = поиск
activity-start = начало разговора
activity-prompt = запрос пользователя
activity-tool = открыт файл
activity-failure = сбой команды
activity-stop = напоминание сохранить
activity-hook = хук
activity-no-graph = без графа
activity-failed = поиск не удался
activity-none = Записей нет. Поиски и вызовы хука хранятся 30 дней.
activity-off = Новое не записывается, потому что LIGHTRAG_MCP_ACTIVITY выключена.

## Их настройки

setting-user = Человек, которого называют сохранённые заметки и надгробия, или off. По умолчанию имя пользователя git
setting-forget = Что делает memory_forget агента: trash, erase (только свои заметки) или off
setting-activity = Хранить поиски и вызовы хука за 30 дней на этой машине
config-expected-forget = Ожидается erase, trash или off.

## Отметки

marked = Отмечено, id: { $id }
marked-already = Уже так, id: { $id }
marked-private = Это личная отметка: она остаётся на этой машине, и коллеги её не получат.
marked-not-current = Сама заметка заменена.
marked-undo = Чтобы отменить: { $call }
mark-replaces = { $note } заменяет { $other }.
mark-replaces-undone = { $note } всё же не заменяет { $other }.
mark-corrects = { $note } исправляет часть { $other }.
mark-corrects-undone = { $note } всё же не исправляет { $other }.
mark-closed = Задача { $note } выполнена.
mark-closed-undone = Задача { $note } снова открыта.
mark-pinned = { $note } закреплена.
mark-pinned-undone = { $note } откреплена.
mark-trashed = { $note } в корзине.
mark-trashed-undone = { $note } возвращена из корзины.
mark-both-true = { $note } и { $other } обе верны.
mark-both-true-undone = Вопрос о { $note } и { $other } снова открыт.
mark-still-holds = { $note } по-прежнему в силе.
mark-still-holds-undone = Подтверждение { $note } отозвано.
restored-beside = То, что её заменяло, тоже действует: { $ids }. Если оно неверно: { $call }
tool-save-id = Сохранённая заметка. Без text к ней относятся supersedes, corrects, pinned и status. text меняет её слова, а дата остаётся.
tool-save-undo = Id отметок, которые надо отменить.
cli-save-both-true = С --id: она и эти заметки не противоречат друг другу.
cli-save-still-holds = С --id: она верна, хотя её основания или код изменились.
error-needs-text = Ничего не сделано: { $argument } сохранённой заметки нельзя изменить отдельно. Добавьте text, чтобы сохранить новую версию.
error-takes-no-text = Ничего не сделано: { $argument } относится к сохранённой заметке, поэтому text не нужен.
error-nothing-to-mark = Ничего не сделано: вместе с id укажите supersedes, corrects, pinned, status или новый text.
error-nothing-to-undo = Ничего не сделано: { $id } — заметка без собственных связей и закрепления. Id её отметок видны при чтении.
error-link-to-itself = Ничего не сделано: { $id } нельзя связать с ней самой.
error-trash-is-owners = Ничего не сделано: в корзину заметка попадает только при забывании, а возвращает её только владелец командой lightrag-memory restore.
