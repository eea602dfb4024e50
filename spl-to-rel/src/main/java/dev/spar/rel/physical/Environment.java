package dev.spar.rel.physical;

import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.rel.algebra.SqlTypes;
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
  private final long now = System.currentTimeMillis();

  public Environment(Context context, Location location, List<Object> parameters, RexBuilder rex) {
    this.context = context.frozen();
    this.location = location;
    this.parameters = parameters;
    this.rex = rex;
  }

  Object parameter(RexDynamicParam parameter) {
    return parameters.get(parameter.getIndex());
  }

  MemberExpr inLoop(Expr expr) {
    return new LoopSite(expr).in(context);
  }

  /** For generated code, which asks for its input and for the clock by name. */
  DataContext dataContext(String inputName, Object input) {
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
        return name.equals(inputName) ? input : variable(name);
      }
    };
  }

  private @Nullable Object variable(String name) {
    if (name.startsWith("?")) {
      Object value = parameters.get(Integer.parseInt(name.substring(1)));
      return SqlTypes.toCalcite(value, SqlTypes.of(Type.of(value).bit(), rex.getTypeFactory()));
    }
    return switch (name) {
      case "utcTimestamp" -> now;
      case "currentTimestamp", "localTimestamp", "sysTimestamp" ->
          now + TimeZone.getDefault().getOffset(now);
      case "timeZone" -> TimeZone.getDefault();
      case "locale" -> Locale.ROOT;
      case "timeFrameSet" -> TimeFrames.CORE;
      default -> null;
    };
  }
}
