package dev.spar.rel.sql;

/** What the expressions of one query, and the code that Calcite generates for it, may refer to. */
final class Environment {
  final Context context;
  final Location location;
  final RexBuilder rex;
  private final List<Object> parameters;
  private final long now = System.currentTimeMillis();

  Environment(Context context, Location location, List<Object> parameters, RexBuilder rex) {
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
      private @Nullable SchemaPlus scratch;

      /** Recursive queries keep their working tables here. */
      @Override
      public SchemaPlus getRootSchema() {
        if (scratch == null) {
          scratch = CalciteSchema.createRootSchema(false, false).plus();
        }
        return scratch;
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
      case "currentTimestamp", "localTimestamp", "sysTimestamp" -> now + TimeZone.getDefault().getOffset(now);
      case "timeZone" -> TimeZone.getDefault();
      case "locale" -> Locale.ROOT;
      case "timeFrameSet" -> TimeFrames.CORE;
      default -> null;
    };
  }
}
