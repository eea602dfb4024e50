package dev.spar.server.session;

import dev.spar.api.Call;
import dev.spar.api.JavaValues;
import dev.spar.api.Script;
import dev.spar.api.ScriptParameter;
import dev.spar.api.Variables;
import dev.spar.jdbc.Kind;
import dev.spar.jdbc.Placeholder;
import dev.spar.jdbc.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a command the values that were bound to its statement. */
final class ArgumentBinding {
  private ArgumentBinding() {}

  static Call of(
      Command command, Request request, ScriptFinder scripts, Variables variables, ServerJob job) {
    if (command instanceof Command.Procedure procedure) {
      job.named(procedure.name());
      return procedure(procedure, scripts.require(procedure.name()), request, variables, job);
    } else if (!request.named().isEmpty()) {
      throw new Failure("UNBOUND", "only a call of a script takes values by name");
    }
    List<@Nullable Object> values = inOrder(request.values(), command.placeholders());
    if (command instanceof Command.Code code) {
      // Script text has no other way than its defaults to give a required parameter a value.
      Call call = code.script().call().setDefaults();
      call.sharing(variables, code.isExpression()).placeholders(values);
      for (int i = 0; code.namesArguments() && i < values.size(); i++) {
        call.set("arg" + (i + 1), values.get(i));
      }
      return call;
    } else if (command instanceof Command.Gateway gateway) {
      job.named(gateway.name());
      return scripts.require(gateway.name()).call().setInOrder(List.of(gateway.text(), values));
    }
    return ((Command.Sql) command).script().call().sharing(variables, false).placeholders(values);
  }

  static List<Placeholder> placeholders(Command command, ScriptFinder scripts) {
    List<Placeholder> all =
        new ArrayList<>(Collections.nCopies(command.placeholders(), Placeholder.ANY));
    if (command instanceof Command.Procedure procedure) {
      Script script = scripts.find(procedure.name());
      List<ScriptParameter> parameters = script == null ? List.of() : script.signature();
      for (int i = 0; i < Math.min(parameters.size(), procedure.slots().size()); i++) {
        if (procedure.slots().get(i) >= 0) {
          all.set(procedure.slots().get(i), placeholderFor(parameters.get(i)));
        }
      }
    }
    return all;
  }

  /** A default's type is left out: a tool would cut 2.5 to fit a parameter whose default is 0. */
  static Placeholder placeholderFor(ScriptParameter parameter) {
    Kind kind =
        Stream.of(Kind.values())
            .filter(each -> each.name().equalsIgnoreCase(parameter.type()))
            .findAny()
            .orElse(Kind.OTHER);
    return new Placeholder(kind, parameter.required());
  }

  private static Call procedure(
      Command.Procedure procedure,
      Script script,
      Request request,
      Variables variables,
      ServerJob job) {
    Map<Integer, @Nullable Object> bound =
        request.named().isEmpty() ? request.values() : new HashMap<>(request.values());
    for (Map.Entry<String, @Nullable Object> named : request.named().entrySet()) {
      int position = script.parameters().indexOf(named.getKey());
      if (position < 0) {
        throw new Failure(
            "UNBOUND",
            procedure.name()
                + " has no parameter "
                + named.getKey()
                + "; it has "
                + script.parameters());
      } else if (position < procedure.slots().size() && procedure.slots().get(position) >= 0) {
        bound.put(procedure.slots().get(position) + 1, named.getValue());
      }
    }
    List<@Nullable Object> values = inOrder(bound, procedure.placeholders());
    Script written = procedure.arguments();
    List<@Nullable Object> arguments =
        written == null
            ? values.subList(0, procedure.placeholders())
            : job.run(written.call().sharing(variables, false).placeholders(values)).values();
    Call call = script.call().setInOrder(arguments);
    List<String> names = script.parameters();
    for (int i = 0; i < Math.min(names.size(), arguments.size()); i++) {
      if (i < procedure.slots().size()
          && procedure.slots().get(i) >= 0
          && arguments.get(i) instanceof String text) {
        call.setLoosely(names.get(i), text);
      }
    }
    request.named().forEach((name, value) -> call.setLoosely(name, forEngine(value)));
    return call;
  }

  private static List<@Nullable Object> inOrder(Map<Integer, @Nullable Object> bound, int needed) {
    List<@Nullable Object> values = new ArrayList<>(bound.size());
    for (int position = 1; position <= needed || bound.containsKey(position); position++) {
      if (!bound.containsKey(position)) {
        throw new Failure("UNBOUND", "no value is bound to parameter " + position);
      }
      values.add(forEngine(bound.get(position)));
    }
    return values;
  }

  private static @Nullable Object forEngine(@Nullable Object value) {
    return value instanceof Request.Table table
        ? JavaValues.table(table.names(), table.rows())
        : value;
  }
}
