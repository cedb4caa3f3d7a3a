package pywekaps.meka;

import java.lang.reflect.Method;
import java.util.Arrays;
import pywekaps.core.runtime.UserError;
import weka.core.OptionMetadata;
import weka.core.Utils;

/** Weka keeps an annotated option's default when its value is bad, so values are checked first. */
final class StrictOptions {
  private StrictOptions() {}

  /** Also gives each word of a choice its own letter case. */
  static void check(Class<?> classifier, String[] options) throws UserError {
    for (Method setter : classifier.getMethods()) {
      OptionMetadata option = setter.getAnnotation(OptionMetadata.class);
      if (option == null || option.commandLineParamName().isEmpty()) {
        continue;
      }
      if (option.commandLineParamIsFlag() || setter.getParameterCount() != 1) {
        continue;
      }
      String flag = "-" + option.commandLineParamName();
      int at = Utils.getOptionPos(option.commandLineParamName(), options) + 1;
      if (at == options.length && at > 0) {
        throw new UserError(flag + " needs a value. Give one.");
      }
      if (at > 0) {
        options[at] = spelled(flag, options[at], setter.getParameterTypes()[0]);
      }
    }
  }

  /** The choice whose flag is among the options. */
  static <T extends Enum<T>> T oneFlag(T fallback, String[] options) throws Exception {
    T chosen = null;
    for (T choice : fallback.getDeclaringClass().getEnumConstants()) {
      if (Utils.getFlag(choice.name(), options)) {
        if (chosen != null) {
          throw new UserError("Give only one of -" + chosen + " and -" + choice + ".");
        }
        chosen = choice;
      }
    }
    return chosen == null ? fallback : chosen;
  }

  private static String spelled(String flag, String value, Class<?> type) throws UserError {
    String wanted = type == int.class ? "a whole number" : "a number";
    try {
      if (type.isEnum()) {
        wanted = "one of " + Arrays.toString(type.getEnumConstants());
        return Arrays.stream(type.getEnumConstants())
            .map(String::valueOf)
            .filter(value::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(NumberFormatException::new);
      }
      if (type == int.class) {
        return Integer.valueOf(value).toString();
      }
      return type == double.class ? Double.valueOf(value).toString() : value;
    } catch (NumberFormatException bad) {
      throw new UserError(flag + " must be " + wanted + ", not '" + value + "'.");
    }
  }
}
