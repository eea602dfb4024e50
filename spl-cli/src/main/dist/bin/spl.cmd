@echo off
rem Starts Spar. JAVA_HOME picks the JVM, JAVA_OPTS reaches it, and jars in drivers\ join the class path.
setlocal
for %%H in ("%~dp0..") do set "SPAR_HOME=%%~fH"
set "SPAR_JAVA=java"
if defined JAVA_HOME set "SPAR_JAVA=%JAVA_HOME%\bin\java"
set "SPAR_GC=-XX:+UseParallelGC"
set | findstr /r /i /c:"^[A-Z_]*JAVA[A-Z_]*=.*-XX:+Use[A-Z1]*GC\>" >nul && set "SPAR_GC="
"%SPAR_JAVA%" -Dfile.encoding=UTF-8 %SPAR_GC% %JAVA_OPTS% -cp "%SPAR_HOME%\lib\*;%SPAR_HOME%\drivers\*" dev.spar.cli.Main %*
exit /b %ERRORLEVEL%
