#!/bin/sh
# A Bowline extension with one tool. Requests are compact JSON, so matching on text is enough.
while IFS= read -r request; do
  case $request in
    '{"event":"list_tools"'*)
      echo '{"tools":[{"name":"utc_now","description":"Use to date an event: gives the time in UTC.","mutates":false}]}' ;;
    '{"event":"invoke_tool","tool":"utc_now"'*)
      echo "{\"result\":\"$(date -u +%Y-%m-%dT%H:%M:%SZ)\"}" ;;
    *) echo '{}' ;;
  esac
done
