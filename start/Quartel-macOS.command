#!/bin/bash
# Double-click this to start Quartel. Clique duas vezes para iniciar o Quartel.

launch="$(dirname "$0")/../scripts/launch.py"
if [ ! -f "$launch" ]; then
  echo "Deixe este arquivo na pasta start, dentro da pasta do Quartel."
  echo "Leave this file in the folder start, inside Quartel's folder."
  exit 1
fi

PATH="$PATH:/usr/local/bin:/opt/homebrew/bin:/Library/Frameworks/Python.framework/Versions/Current/bin"
for name in python3.14 python3.13 python3.12 python3.11 python3; do
  python=$(command -v "$name") || continue
  # Apple's is too old, or a stub that offers to install its developer tools.
  [ "$python" = /usr/bin/python3 ] && continue
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    exec "$python" "$launch" "$@"
  fi
done

echo "O Quartel precisa do Python, que é gratuito. Instale o Python 3.14 e clique aqui de novo."
echo "Quartel needs Python, which is free. Install Python 3.14, then double-click this again."
echo "    https://www.python.org/downloads/macos/"
exit 1
