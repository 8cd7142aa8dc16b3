token-about = Add, list or revoke the named tokens of serve --http
token-help-action = add takes --user PERSON (by default the token's name), --scope LIST and --read-only.
token-help-name = The token's name.
token-added =
    Added: { $token }
    It works at once and is shown only now. From now on, the gateway admits nobody without a token.
token-revoked = The token { $name } is revoked.
token-none = There are no tokens. To add one: lightrag-memory token add NAME
token-person = person { $name }
token-scope = scope { $scope }
token-unscoped = no scope
token-read-only = read-only
token-blank-flag = No token was made, because --{ $flag } is empty.
token-bad-name = The names of a token and of its person are each one line of 1 to { $most } characters.
token-exists = There is a token { $name } already. Revoke it first, or choose another name.
token-unknown = There is no token { $name }. `lightrag-memory token list` shows them.
token-failed = The tokens in the data folder cannot be used: { $cause }
http-over-share = This token has too many requests in progress. Try again shortly.
