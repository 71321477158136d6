@echo off
rem What `memls` in this folder does, for Windows without sh.
setlocal DisableDelayedExpansion
set "data=%USERPROFILE%\.claude\plugins\data"
if defined CLAUDE_CONFIG_DIR set "data=%CLAUDE_CONFIG_DIR%\plugins\data"
set "memls=%data%\memls-memls\bin\memls.exe"
if not exist "%memls%" for /d %%f in ("%data%\memls-*") do if exist "%%~f\bin\memls.exe" set "memls=%%~f\bin\memls.exe"
if not exist "%memls%" goto missing
"%memls%" %*
exit /b %errorlevel%

:missing
echo The plugin has not installed memls yet. Try again in a minute. 1>&2
exit /b 127
