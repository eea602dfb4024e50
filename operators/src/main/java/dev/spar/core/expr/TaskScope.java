package dev.spar.core.expr;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;

/** A scope as one task of a loop sees it: with copies of its local variables, for its own use. */
public final class TaskScope extends Scope {
  private final Scope origin;

  public TaskScope(Scope origin) {
    super(origin.job(), origin.cells, origin.blockCells, origin.variables.clone());
    this.origin = origin;
  }

  /** Gives a variable of the origin the value that it has here. */
  public void handBack(Variable variable) {
    origin.variables[variable.slot()] = variables[variable.slot()];
  }

  @Override
  public Scope origin() {
    return origin;
  }

  @Override
  public boolean isStrict() {
    return origin.isStrict();
  }

  @Override
  public List<Method> functionsNamed(String name) {
    return origin.functionsNamed(name);
  }

  @Override
  public CompiledLoops compiledLoopsOf(Expr expr) {
    return origin.compiledLoopsOf(expr);
  }

  @Override
  public Collection<String> variableNames() {
    return origin.variableNames();
  }

  @Override
  protected void variableHidesField(Name name) {
    origin.variableHidesField(name);
  }
}
