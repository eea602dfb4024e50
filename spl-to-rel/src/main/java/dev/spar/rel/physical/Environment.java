package dev.spar.rel.physical;

import dev.spar.core.data.Instants;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.Option;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.rel.sql.LibraryForm;
import java.lang.reflect.Parameter;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.rel.type.TimeFrames;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** What the expressions of one query, and the code that Calcite generates for it, may refer to. */
public final class Environment {
  final Context context;
  final Location location;
  final RexBuilder rex;
  private final List<Object> parameters;

  /** The same for the whole query. */
  final ZonedDateTime now;

  public Environment(Context context, Location location, List<Object> parameters, RexBuilder rex) {
    this.context = context.frozen();
    this.location = location;
    this.parameters = parameters;
    this.rex = rex;
    // Whole milliseconds, as in a script, which .btx files and Avatica's own driver can carry.
    now = Instants.of(Instant.ofEpochMilli(System.currentTimeMillis()), context.job().zone());
  }

  Object parameter(RexDynamicParam parameter) {
    return parameters.get(parameter.getIndex());
  }

  MemberExpr inLoop(Expr expr) {
    return new LoopSite(expr).in(context);
  }

  /**
   * A call of one of SPL's functions, which gives null if an operand is null.
   *
   * @param function its name and options, as in {@code elapse@me}
   */
  Expr library(String function, Expr... operands) {
    String name = function.replaceAll("@.*", "");
    String options = function.substring(name.length());
    LibraryForm form =
        LibraryForm.find(name, options, context).stream()
            .filter(each -> each.takes(operands.length))
            .findFirst()
            .orElseThrow(
                () -> new SplException(ErrorCode.UNKNOWN_FUNCTION, "SQL has no function " + name));
    List<Parameter> values = form.values();
    List<Argument> arguments = new ArrayList<>();
    for (Parameter parameter : form.method().getParameters()) {
      int position = values.indexOf(parameter);
      Class<?> type = parameter.getType();
      Option option = parameter.getAnnotation(Option.class);
      if (position >= 0 && type == List.class) {
        Conversion any = new Conversion(name, parameter.getName(), Object.class);
        arguments.add(
            new Argument.Repeated(
                Arrays.stream(operands)
                    .skip(position)
                    .<Argument>map(operand -> new Argument.Evaluated(operand, any, true))
                    .toList()));
      } else if (position >= 0 && position < operands.length) {
        arguments.add(
            new Argument.Evaluated(
                operands[position], new Conversion(name, parameter.getName(), type), false));
      } else if (option != null) {
        arguments.add(new Argument.Fixed(options.indexOf(option.letter()) >= 0));
      } else {
        arguments.add(
            type == Context.class
                ? new Argument.Caller()
                : new Argument.Fixed(type == Location.class ? location : null));
      }
    }
    return new FunctionCall(
        Exprs.text(Exprs.callText(function, List.of(operands))),
        new Invocation(name, form.method(), form.declared(), null, arguments));
  }

  /** For generated code, which asks for its input by name. */
  DataContext dataContext(Object input) {
    return new DataContext() {
      @Override
      public @Nullable SchemaPlus getRootSchema() {
        return null;
      }

      @Override
      public JavaTypeFactory getTypeFactory() {
        return (JavaTypeFactory) rex.getTypeFactory();
      }

      @Override
      public QueryProvider getQueryProvider() {
        return Linq4j.DEFAULT_PROVIDER;
      }

      @Override
      public @Nullable Object get(String name) {
        return switch (name) {
          case "inputRecord" -> input;
          case "timeZone" -> TimeZone.getTimeZone(now.getZone());
          case "locale" -> Locale.ROOT;
          case "timeFrameSet" -> TimeFrames.CORE;
          default -> null;
        };
      }
    };
  }
}
