// An ESLint rule that forbids any API missing from one of the oldest supported browsers. It uses type information to
// tell which interface a member belongs to.

import { data, unsupportedBy } from "./support.js";

const { api, javascript, webassembly } = data;
const owners = (name) => [api[name], javascript.builtins[name], name === "WebAssembly" && webassembly.api, webassembly.api[name]];
/** Converts TypeScript's name for an interface to MDN's. */
const mdnName = (name) => name.replace(/Constructor$|^Readonly/, "").replace(/^(Big)?(Ui|I|Floa)n?t\d+(Clamped)?Array$/, "TypedArray").replace(/^\w+Iterator$|^IteratorObject$/, "Iterator");

export const oldestBrowsers = {
  meta: { type: "problem", messages: { lacks: "{{browser}} lacks `{{name}}`." } },
  create(context) {
    const services = context.sourceCode.parserServices;
    const checker = services.program.getTypeChecker();
    const builtIn = (symbol) => symbol?.declarations?.filter((it) => services.program.isSourceFileDefaultLibrary(it.getSourceFile())) ?? [];
    const check = (node, name, features) => {
      const browser = features.map((feature) => unsupportedBy(feature)).find(Boolean);
      if (browser) context.report({ node, messageId: "lacks", data: { browser, name } });
    };
    const typeChain = (type) => [type.symbol?.name, ...(type.getBaseTypes() ?? []).flatMap(typeChain)];
    /** MDN may list a member under the object's own type, one of its base types, or the type that declares it. */
    const checkMember = (node, type, name, object) => {
      const declarations = builtIn(checker.getPropertyOfType(checker.getApparentType(type.getNonNullableType()), name));
      if (!declarations.length) return;
      const names = [object, ...typeChain(type.getNonNullableType()), ...declarations.map(({ parent }) => parent.name?.text)].filter(Boolean);
      const forms = (owner) => [name, `${name.replace(/^on/, "")}_event`, ...(owner === object ? [`${name}_static`] : [])];
      check(node, name, names.flatMap((named) => owners(mdnName(named)).flatMap((owner) => forms(named).map((form) => owner?.[form]))));
    };
    return {
      "MemberExpression[computed=false]"({ object, property }) {
        checkMember(property, services.getTypeAtLocation(object), property.name, object.name);
      },
      "ObjectPattern > Property[computed=false]"({ parent, key }) {
        checkMember(key, services.getTypeAtLocation(parent), key.name);
      },
      "Program:exit"() {
        const { through, variables } = context.sourceCode.scopeManager.globalScope;
        for (const { identifier, isValueReference } of [...through, ...variables.flatMap(({ references }) => references)]) {
          const { name } = identifier;
          if (isValueReference) check(identifier, name, [api[name], api.Window[name], javascript.builtins[name]]);
        }
      },
    };
  },
};
