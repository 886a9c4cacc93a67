@echo off
rem Double-click this to start Quartel. Clique duas vezes para iniciar o Quartel.
setlocal
chcp 65001 >nul
title Quartel

set "launch=%~dp0..\scripts\launch.py"
if not exist "%launch%" goto zipped

rem Each Python is tried, since the Microsoft Store leaves a python.exe that is only a stub.
set "python="
for %%p in ("py -3.14" "py -3.13" "py -3.12" "py -3.11" "py -3" "python") do if not defined python call :try %%p
if not defined python goto missing

%python% "%launch%" %*
goto end

:try
%~1 -c "import sys; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>nul
if %errorlevel% equ 0 set "python=%~1"
exit /b

:zipped
echo Extraia o zip primeiro: clique nele com o botão direito e escolha Extrair Tudo.
echo Unzip first: right-click the zip and choose Extract All.
goto end

:missing
echo O Quartel precisa do Python, que é gratuito. Instale o Python 3.14 e clique aqui de novo.
echo Quartel needs Python, which is free. Install Python 3.14, then double-click this again.
echo     https://www.python.org/downloads/windows/

:end
pause
