token-about = Добавить, показать или отозвать именные токены для serve --http
token-help-action = add принимает --user ЧЕЛОВЕК (по умолчанию имя токена), --scope СПИСОК и --read-only.
token-help-name = Имя токена.
token-added =
    Добавлен: { $token }
    Он действует сразу и показан только сейчас. Отныне шлюз никого не пускает без токена.
token-revoked = Токен { $name } отозван.
token-none = Токенов нет. Добавить: lightrag-memory token add ИМЯ
token-person = человек { $name }
token-scope = область { $scope }
token-unscoped = без ограничения области
token-read-only = только чтение
token-blank-flag = Токен не создан: значение --{ $flag } пусто.
token-bad-name = Имя токена и имя человека должны занимать одну строку длиной от 1 до { $most } знаков.
token-exists = Токен { $name } уже есть. Сначала отзовите его или выберите другое имя.
token-unknown = Токена { $name } нет. Список покажет `lightrag-memory token list`.
token-failed = Токены в папке данных недоступны: { $cause }
http-over-share = У этого токена слишком много незавершённых запросов. Повторите чуть позже.
