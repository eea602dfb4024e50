package dev.spar.api;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import javax.script.AbstractScriptEngine;
import javax.script.Bindings;
import javax.script.ScriptContext;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptException;
import javax.script.SimpleBindings;
import org.jspecify.annotations.Nullable;

/**
 * The {@code javax.script} engine. Attributes named {@code spl.*} are settings; the rest,
 * variables.
 */
final class SplScriptEngine extends AbstractScriptEngine {
  private record Configured(Map<String, String> settings, Spar engine) {}

  private final ScriptEngineFactory factory;
  private final Spar base = Spar.open();
  private volatile Configured latest = new Configured(Map.of(), base);

  SplScriptEngine(ScriptEngineFactory factory) {
    this.factory = factory;
  }

  @Override
  public @Nullable Object eval(String text, ScriptContext context) throws ScriptException {
    Map<String, String> settings = new HashMap<>(4);
    Map<String, @Nullable Object> variables = new HashMap<>(4);
    read(context.getBindings(ScriptContext.GLOBAL_SCOPE), settings, variables);
    read(context.getBindings(ScriptContext.ENGINE_SCOPE), settings, variables);
    try {
      Configured configured = latest;
      if (!configured.settings.equals(settings)) {
        configured = new Configured(settings, base.with(settings));
        latest = configured;
      }
      String name = variables.get(FILENAME) instanceof String file ? file : "";
      Call call = configured.engine.compile(name, text).call();
      variables.forEach(call::set);
      return (Boolean.parseBoolean(settings.get("spl.withInstants")) ? call.withInstants() : call)
          .value();
    } catch (SparException e) {
      ScriptException failure = new ScriptException(e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }

  private static void read(
      @Nullable Bindings bindings,
      Map<String, String> settings,
      Map<String, @Nullable Object> variables) {
    if (bindings != null && !bindings.isEmpty()) {
      for (Map.Entry<String, Object> entry : bindings.entrySet()) {
        if (entry.getKey().startsWith("spl.")) {
          settings.put(entry.getKey(), String.valueOf(entry.getValue()));
        } else {
          variables.put(entry.getKey(), entry.getValue());
        }
      }
    }
  }

  @Override
  public @Nullable Object eval(Reader reader, ScriptContext context) throws ScriptException {
    StringWriter text = new StringWriter();
    try {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new ScriptException(e);
    }
    return eval(text.toString(), context);
  }

  @Override
  public Bindings createBindings() {
    return new SimpleBindings();
  }

  @Override
  public ScriptEngineFactory getFactory() {
    return factory;
  }
}
