/** Each entry is a character followed by the name of its TeX command. */
function parseCommandTable(entries: string): Map<string, string> {
  return new Map(entries.split(/\s+/).map((entry) => [entry[0], `\\${entry.slice(1)}`]));
}

export const SYMBOLS =
  parseCommandTable(`αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota
  κkappa λlambda μmu µmu νnu ξxi πpi ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta
  ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ∗ast ⊕oplus ⊗otimes
  ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq
  ⊇supseteq ∪cup ∩cap ∖setminus ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow
  ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ∞infty ∂partial ∇nabla ∑sum ∏prod ∫int ∬iint ∮oint ⋃bigcup
  ⋂bigcap …ldots ⋯cdots ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ∣mid ∥parallel ‖| ⊥perp
  ∠angle ℏhbar ℓell †dagger ′prime \\backslash {{ }} %% ## && __ $$`);

export const ACCENTS =
  parseCommandTable(`^hat ˆhat \u0302hat ~tilde ˜tilde \u0303tilde ¯bar ‾overline ―overline →vec \u20d7vec ˙dot
  ¨ddot ⏞overbrace`);

export const UNDER_ACCENTS = parseCommandTable('_underline ―underline ⏟underbrace');

export const TEX_FUNCTIONS = new Set(
  'arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd inf ker lim ln log max min sec sin sinh sup tan tanh'.split(
    ' ',
  ),
);

export const VARIANTS = new Map([
  ['bold', '\\mathbf'],
  ['bold-italic', '\\boldsymbol'],
  ['double-struck', '\\mathbb'],
  ['script', '\\mathcal'],
  ['fraktur', '\\mathfrak'],
]);
