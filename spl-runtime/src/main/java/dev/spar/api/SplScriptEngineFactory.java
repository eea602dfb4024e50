package dev.spar.api;

import java.util.List;
import java.util.Objects;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import org.jspecify.annotations.Nullable;

/** Makes Spar known to {@code javax.script} under the name {@code spl}. */
public final class SplScriptEngineFactory implements ScriptEngineFactory {
  @Override
  public String getEngineName() {
    return "Spar";
  }

  @Override
  public String getEngineVersion() {
    return Objects.requireNonNullElse(
        Spar.class.getPackage().getImplementationVersion(), "development");
  }

  @Override
  public List<String> getExtensions() {
    return List.of("spl");
  }

  @Override
  public List<String> getMimeTypes() {
    return List.of("text/x-spl");
  }

  @Override
  public List<String> getNames() {
    return List.of("spl", "SPL", "spar");
  }

  @Override
  public String getLanguageName() {
    return "SPL";
  }

  @Override
  public String getLanguageVersion() {
    return getEngineVersion();
  }

  @Override
  public @Nullable Object getParameter(String key) {
    return switch (key) {
      case ScriptEngine.ENGINE -> getEngineName();
      case ScriptEngine.ENGINE_VERSION, ScriptEngine.LANGUAGE_VERSION -> getEngineVersion();
      case ScriptEngine.LANGUAGE -> getLanguageName();
      case ScriptEngine.NAME -> getNames().get(0);
      case "THREADING" -> "MULTITHREADED";
      default -> null;
    };
  }

  @Override
  public String getMethodCallSyntax(String receiver, String function, String... arguments) {
    return receiver + "." + function + "(" + String.join(",", arguments) + ")";
  }

  @Override
  public String getOutputStatement(String text) {
    String escaped =
        text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
    return ">output(\"" + escaped + "\")";
  }

  @Override
  public String getProgram(String... rows) {
    return String.join("\n", rows);
  }

  @Override
  public ScriptEngine getScriptEngine() {
    return new SplScriptEngine(this);
  }
}
